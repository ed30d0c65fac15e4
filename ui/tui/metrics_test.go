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

func TestTheInventedLogSetsTheSystemAgainstTheUser(t *testing.T) {
	s := start(t).on("users").press("E").shows("an invented log", "1 of 64")
	s.turnTo("scatter").shows("recall against Q_cut_10", "adaptive").press("M").shows("recall against P_10").fitsEverySize()
	s.press("E").shows("iCLEF 2006", "precision against recall")
}

func TestRunsOpenDownToARankedList(t *testing.T) {
	s := start(t).on("score").shows("invented", "map: average precision").fitsEverySize()
	s.press("down", "down", "right", "enter").shows("ndcg_cut_10 by topic: personal against semantic", "wins 21 topics, ties 1 and loses 8").fitsEverySize()
	s.press("a").shows("personal against keyword").press("a", "m", "m", "m", "m", "m", "m").shows("map by topic: personal against semantic")
	s.press("enter").shows("Topic 108 as personal ranks it", "●● relevant", "○ not relevant", "0.9419 for personal").fitsEverySize()
	s.press(".").shows("Topic 129").press("w").shows("Topic 129 as semantic ranks it")
	s.set("level", "2").shows("Topic 129 as semantic ranks it")
	s.press("esc").shows("semantic against personal").press("esc").shows("Runs by measures")
}

func TestAFilterThatHidesEveryTopicOpensNothing(t *testing.T) {
	start(t).on("score").press("enter", "/", "none", "enter", "enter", "m").shows("No rows").press("esc").shows("of 30").press("esc").shows("Runs by measures")
}

func TestAMeasureIsAddedFromTheExplainedList(t *testing.T) {
	s := start(t).on("compare").press("A", "rank-biased").shows("rank-biased precision")
	s.press("enter").shows("1 of 12")
}

func TestEachPairHasItsVerdictAndItsTopics(t *testing.T) {
	s := start(t).on("compare").shows("semantic beats keyword by 0.0840 on map").press("down").shows("personal beats keyword")
	s.press("enter").shows("map by topic: keyword against personal").press("esc").set("test", "wilcoxon").shows("Wilcoxon signed-rank test").fitsEverySize()
}

func TestCompareTakesTheFilesOfScore(t *testing.T) {
	const dir = "../../fixtures/data/search/"
	s := start(t).on("score").set("qrels", dir+"qrels.txt").set("runs", dir+"keyword.run;"+dir+"personal.run")
	s.on("compare").press("F").shows("personal beats keyword", "1 of 1").hides("invented")
}
