package tui

import (
	"strconv"

	"github.com/umeval/umeval/ui/widget"
)

func simulatePane(f *frame) *pane {
	t := f.newTab("simulate")
	t.about = "An avatar is a made-up visitor whose taste is known, so its ideal model, the gold standard, is known too. " +
		"A mediated model starts from the trip that the avatar planned; a random one starts from noise. Both then learn " +
		"from the same ratings. Cosine says how near the gold a model is; nDCG, how well it ranks items never shown."
	t.own = []screen{newSimulateLive(t)}
	avatars := f.newTab("avatars")
	avatars.about = "A conclusion holds only for the tastes that were simulated. This chooses avatars that leave no taste far from one of them."
	avatars.actions = func() []widget.Action {
		if avatars.task.Setup().IsExample { // its catalogue cannot be mixed with a file
			return nil
		}
		return []widget.Action{widget.On("U", "simulate with them", func() {
			catalogue := avatars.value("catalogue")
			f.handOn(avatars.attachment("rules"), "covering.csv", "simulate", "avatars", func(t *tab) {
				t.set("catalogue", catalogue)
				for _, column := range []string{"id", "title", "text"} {
					if names, given := avatars.task.Given(column); given {
						t.set(column, names...)
					}
				}
			})
		})}
	}
	return &pane{name: "Simulate", tabs: []*tab{t, avatars}}
}

// nextSeed moves a job's seed on by one.
func (t *tab) nextSeed() {
	seed, _ := strconv.ParseUint(t.value("seed"), 10, 64) // the field holds a number
	t.set("seed", strconv.FormatUint(seed+1, 10))
}
