package tui

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/umeval/umeval/model/reference"
)

func (s *session) exportReport(path string) *session {
	return s.press("e", "study's report", "enter", "ctrl+u", path, "enter")
}

func readReport(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	reference.Must(t, err)
	return string(text)
}

func TestReportFollowsThePanes(t *testing.T) {
	t.Chdir(t.TempDir())
	const scores = "user,precision,recall\na,0.1,0.3\nb,0.5,0.4\nc,0.7,0.9\nd,0.2,0.2\n"
	reference.Must(t, os.WriteFile("scores.csv", []byte(scores), 0o666))
	s := start(t).on("users").set("data", "scores.csv").exportReport("first.md").shows("Wrote first.md", "blank items")
	// The pane has read the file already, without a checksum.
	reference.Contains(t, readReport(t, "first.md"), "umeval users --data scores.csv", fmt.Sprintf("%x  scores.csv", sha256.Sum256([]byte(scores))))
	if text := readReport(t, "first.md"); strings.Contains(text, "umeval report") || strings.Contains(text, "umeval power") {
		t.Errorf("the report names a study file or a job that the study lacks:\n%s", text)
	}

	s.press("ctrl+s", "enter").exportReport("second.html")
	reference.Contains(t, readReport(t, "second.html"), "umeval report study.toml --out second.html")
	s.exportReport("scores.csv").shows("one of the inputs").press("esc")
	s.exportReport("third.pdf").shows("end the name with").press("esc")
	s.exportReport("first.tex").shows("first-figures exists").press("y").shows("Wrote first.tex")
}
