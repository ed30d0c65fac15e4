package tui

import (
	"os"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/model/reference"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	reference.Must(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	reference.Must(t, err)
	return string(content)
}

func TestEveryScreenShowsItsExampleAtEverySize(t *testing.T) {
	for _, p := range start(t).frame.panes {
		for _, listed := range p.tabs {
			t.Run(listed.task.Spec.Name, func(t *testing.T) {
				t.Parallel()
				s := start(t).on(listed.task.Spec.Name)
				tab := s.frame.tab()
				if tab.runner.Err != nil || len(tab.screens) < 2 {
					t.Fatalf("nothing real on first sight:\n%s", s.text())
				}
				for range tab.screens {
					s.fitsEverySize().tick(30).press("tab").fitsEverySize().press("tab", "v")
				}
				s.press("?").fitsEverySize().press("esc", "e").fitsEverySize()
			})
		}
	}
}

func TestEveryJobHasATab(t *testing.T) {
	f := start(t).frame
	for _, task := range f.workspace.Tasks {
		if f.show(task.Spec.Name).task != task {
			t.Errorf("no pane runs %s", task.Spec.Name)
		}
	}
}

func TestATinyTerminalIsToldWhatIsNeeded(t *testing.T) {
	start(t).resize(40, 10).shows("needs 60x16").resize(80, 24).shows("Settings")
}

func TestAnIdleFrameAsksForNothing(t *testing.T) {
	f := start(t).frame
	f.ticking = false
	if _, cmd := f.Update(tickMsg{}); cmd != nil {
		t.Error("an idle frame still has a command to run")
	}
}

func TestQuittingAsksOnlyAboutUnsavedChanges(t *testing.T) {
	if !start(t, "q").quit {
		t.Error("q did not quit")
	}
	s := start(t, "right", "q").shows(unsavedTitle)
	if s.press("esc").quit || !s.press("q", "n").quit {
		t.Error("esc should stay and n should quit")
	}
	if !start(t, "right", "ctrl+c", "ctrl+c").quit {
		t.Error("ctrl+c twice did not quit")
	}
}

func TestASavedStudyOpensAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	start(t).set("n", "37").press("ctrl+s", "enter").shows("Wrote study.toml")
	reference.Contains(t, read(t, "study.toml"), "format = 1", "[power]", "n = 37")
	start(t, "o", "a study", "enter", "study.toml", "enter").shows("37 a group", "study.toml")
}

func TestSavingAsksBeforeReplacingAnotherProgramsEdit(t *testing.T) {
	t.Chdir(t.TempDir())
	s := start(t).set("n", "37").press("ctrl+s", "enter").set("n", "38")
	write(t, "study.toml", "format = 1 # edited")
	reference.Must(t, os.Chtimes("study.toml", time.Time{}, time.Now().Add(time.Hour)))
	s.press("ctrl+s").shows("Replace those changes?").press("n", "enter")
	reference.Contains(t, read(t, "study.toml")+read(t, "study-2.toml"), "# edited", "n = 38")
}

func TestExportAsksBeforeReplacingAndSparesInputs(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "users.csv", "user,recall\na,0.5\nb,1\n")
	write(t, "old.csv", "precious")
	s := start(t).on("users").set("data", "users.csv")
	s.press("e", "as csv", "enter", "enter").shows("one of the inputs").press("esc")
	s.press("e", "as csv", "enter", "ctrl+u", "old.csv", "enter").shows("Replace it?")
	reference.Contains(t, read(t, "old.csv"), "precious")
	s.press("y")
	reference.Contains(t, read(t, "old.csv"), "user,task,recall\na,all,0.5\n")
	s.press("e", "as svg", "enter", "enter")
	reference.Contains(t, read(t, "scatter.svg"), "<svg")
}

func TestSettingsSurviveBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "bad.csv", "user,recall\na,0.5\nb,high\n")
	s := start(t).on("users").set("where", "recall>0.2").set("data", "bad.csv")
	s.shows("bad.csv:3", `"high" is not a number`, "from earlier settings").press("tab").shows("recall>0.2")
	write(t, "bad.csv", "user,recall\na,0.5\nb,0.75\n")
	s.press("ctrl+r").hides("Error").shows("2 users")
}

func TestOpeningAFileLeadsToTheSettingItNeeds(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "mine.csv", "who,recall\na,0.5\nb,1\n")
	start(t).on("users").press("o", "enter", "mine", "enter").shows("--user", "> user").press("enter", "enter").shows("2 users")
}

func TestARefusedValueStaysToBeCorrected(t *testing.T) {
	start(t, "enter", "4o", "enter").shows("4o", "is not a number").press("backspace", "0", "enter").shows("40 a group")
}

func TestLabelsCannotCommandTheTerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "u.csv", "user,task,x\x1b[2J\n\x1b[2Ja\a,t\x1b]0;x\a,1\nb,u,2\n")
	s := start(t).on("users").set("data", "u.csv").hides("Error")
	for range s.frame.tab().screens {
		if strings.ContainsAny(s.press("v").frame.View(), "\x1b\a") { // tests have no colour
			t.Errorf("a control character reached the screen:\n%q", s.frame.View())
		}
	}
}

func TestTabsCanBeClicked(t *testing.T) {
	s := start(t)
	before, _, _ := strings.Cut(s.text(), "Metrics")
	s.send(tea.MouseMsg{X: len(before), Button: tea.MouseButtonLeft, Action: tea.MouseActionPress}).shows("user1")
}

func TestPlainChartsHaveNoBraille(t *testing.T) {
	s := start(t)
	braille := func(r rune) bool { return r > '\u2800' && r <= '\u28ff' }
	drawn := strings.ContainsFunc(s.text(), braille)
	if s.frame.plain = true; !drawn || strings.ContainsFunc(s.text(), braille) {
		t.Errorf("braille by default: %v; with --plain:\n%s", drawn, s.text())
	}
}
