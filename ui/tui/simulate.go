package tui

import (
	"fmt"
	"os"
	"strconv"

	"github.com/umeval/umeval/ui/export"
	"github.com/umeval/umeval/ui/view"
)

func simulatePane(f *frame) *pane {
	t := f.newTab("simulate")
	t.about = "An avatar is a made-up visitor whose taste is known, so its ideal model, the gold standard, is known too. " +
		"A mediated model starts from the trip that the avatar planned; a random one starts from noise. Both then learn " +
		"from the same ratings. Cosine says how near the gold a model is; nDCG, how well it ranks items never shown."
	t.own = []screen{newSimulateLive(t)}
	avatars := f.newTab("avatars")
	avatars.about = "A conclusion holds only for the tastes that were simulated. This chooses avatars that leave no taste far from one of them."
	return &pane{name: "Simulate", tabs: []*tab{t, avatars}}
}

// nextSeed moves a job's seed on by one.
func (t *tab) nextSeed() {
	seed, _ := strconv.ParseUint(t.value("seed"), 10, 64) // the field holds a number
	t.set("seed", strconv.FormatUint(seed+1, 10))
}

// openInMetrics opens a per-user table in the Metrics pane. It goes through a new
// file, so that a saved study and the command line can name it.
func (f *frame) openInMetrics(users view.Table, stem string) {
	path := stem + ".csv"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s-%d.csv", stem, n)
	}
	if f.wrote(path, export.WriteFile(path, users.WriteCSV)) {
		t := f.show("users")
		for _, field := range t.task.Setup().Fields() { // those were for another file
			t.task.Reset(field.Name)
		}
		t.set("data", path)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
