package tui

import (
	"io/fs"
	"testing"

	"github.com/umeval/umeval/fixtures"
	"github.com/umeval/umeval/model/reference"
)

func TestThePlayerPlaysPausesStepsAndRestarts(t *testing.T) {
	s := start(t, "2").shows("step 0 of 100", "mediated", "random", "gold standard", "invented").hides("mismatched")
	s.tick(44).shows("step 4 of").press(" ").tick(40).shows("step 4 of", "★")
	s.press("right", "right", "left").shows("step 5 of").press("+", " ").tick(20).shows("step 10 of", "2x")
	s.press("r").shows("step 0 of").press("G").shows("step 100 of")
	if s.frame.tab().screen().(animator).Playing() {
		t.Error("it still plays at the end")
	}
}

func TestControlsAvatarsAndMeasuresAreAKeyAway(t *testing.T) {
	s := start(t, "2", "G").resize(160, 45)
	s.press("a").shows("mismatched", "population", "empty").press("down", "down").shows("sailor-2").hides("mean of 18")
	s.press("m").shows("held-out nDCG@10").press("d").shows("80").press("n", "c").shows("umeval simulate --seed 2")
}

func TestASweepReplacesThePlayer(t *testing.T) {
	start(t, "2").set("sweep", "noise=0,1").shows("The outcome against noise").hides("[live]").set("sweep", " ").shows("[live]")
}

func TestOneKeyOpensTheAvatarsInMetrics(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "simulated-users.csv", "precious")
	start(t, "2", "U").shows("Wrote simulated-users-2.csv", "sailor-1", "18 users on 5 tasks")
	reference.Contains(t, read(t, "simulated-users.csv"), "precious")
}

func TestOpeningInMetricsAsksBeforeReplacingItsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	s := start(t).on("users").set("where", "recall<0.9").press("2", "U").shows("replaces the settings")
	s.press("esc", "3", "c").shows("recall").press("esc", "2", "U", "y").shows("18 users").press("2", "U").shows("Wrote simulated-users-2.csv")
}

func TestTheExampleIsNeverMixedWithOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "items.csv", "id,text\n1,old ship\n2,old temple\n")
	write(t, "rules.csv", "avatar,column,value,rating\na,id,1,9\n")
	s := start(t, "2").set("steps", "7").press("o", "enter", "items", "enter").shows("the avatars are missing")
	s.set("avatars", "rules.csv").shows("rules.csv:2", "rating 9 is outside").press("c").shows("--steps 7")
}

func TestOneKeySimulatesTheCoveringClass(t *testing.T) {
	t.Chdir(t.TempDir())
	museum, err := fs.ReadFile(fixtures.Files(), "museum.csv")
	reference.Must(t, err)
	write(t, "museum.csv", string(museum))
	start(t).on("avatars").set("catalogue", "museum.csv").set("count", "7").press("U").shows("Wrote covering.csv", "mean of 7 avatars")
}
