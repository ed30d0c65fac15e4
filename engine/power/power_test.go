package power

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/umeval/umeval/model/reference"
)

type powerCase struct {
	ID, Test, Solve string
	Input, Expect   map[string]float64
}

// config returns the case's settings, if it is of a design that the package has.
func (pc powerCase) config() (Config, bool) {
	c, in := Default(), pc.Input
	c.Test = map[string]Test{"two_sample": TwoSample, "paired": Paired, "oneway": OneWay, "rm_within": Repeated}[pc.Test]
	c.N, c.Alpha = int(in["n"]+in["N"]), in["alpha"]
	for key, x := range in {
		if target, ok := map[string]*float64{"d": &c.D, "dz": &c.D, "f": &c.F, "target": &c.Power, "rho": &c.Rho, "eps": &c.Epsilon}[key]; ok {
			*target = x
		}
		if target, ok := map[string]*int{"tails": &c.Tails, "groups": &c.Groups, "m": &c.Measurements}[key]; ok {
			*target = int(x)
		}
	}
	return c, c.Test != "" && (in["n2"] == 0 || in["n2"] == in["n"]) && (c.Test != Repeated || c.Groups == 1)
}

func TestReferenceCases(t *testing.T) {
	var file struct{ Cases []powerCase }
	reference.Must(t, json.NewDecoder(reference.Text(t, "stats/power.json")).Decode(&file))
	for _, pc := range file.Cases {
		c, ok := pc.config()
		if !ok {
			continue
		}
		plan, err := Solve(c)
		reference.Must(t, err)
		switch want := pc.Expect; pc.Solve {
		case "size":
			reference.Near(t, pc.ID+" n", float64(plan.N), want["n"]+want["N"], 0)
			fallthrough
		case "power":
			reference.Near(t, pc.ID+" power", plan.Power, want["power"], 1e-8)
		default:
			got := plan.Effect.D
			if want["f"] != 0 {
				got = plan.Effect.F
			}
			effect := want["d"] + want["dz"] + want["f"]
			reference.Near(t, pc.ID+" effect", got, effect, 1e-7*math.Abs(effect))
		}
	}
}

func ExampleSolve() {
	c := Default()
	c.D = 0.5
	plan, _ := Solve(c)
	fmt.Printf("%d a group, power %.4f\n", plan.N, plan.Power)
	// Output: 64 a group, power 0.8015
}
