package tui

import (
	"strings"
	"testing"
)

func TestUsersCanBeSortedFilteredAndOpened(t *testing.T) {
	s := start(t).on("users").shows("iCLEF 2006", "1 of 22")
	s.press("/", "recall<0.45; saff", "enter").shows("1 of 3")
	s.press("right", "right", "s", "s")
	if _, after, _ := strings.Cut(s.text(), "> "); !strings.HasPrefix(after, "user5") {
		t.Errorf("the lowest precision is not first:\n%s", s.text())
	}
	s.press("enter").shows("rank 3 of 3").press("esc", "esc").shows("of 22")
}

func TestAnyColumnCanBePlotted(t *testing.T) {
	s := start(t).on("users").turnTo("scatter").shows("precision against recall", "parliament", "saffron")
	s.frame.tab().form.Select("x")
	s.press("tab", "enter", "useful", "enter").shows("precision against usefulness")
}
