package text

import (
	"fmt"
	"math"
	"testing"

	"github.com/umeval/umeval/model/reference"
)

func TestWeightsFollowTheFormula(t *testing.T) {
	s := NewSpace([]string{"The ship, the SHIP and an ox at sea", "A ship's ox sank; unique", "sea sea", "Sea"})
	reference.Contains(t, fmt.Sprint(s.Terms), "[ship sea]")
	ship, sea := (1+math.Log(2))*(1+math.Log(4.0/2)), 1+math.Log(4.0/3)
	reference.Near(t, "weight of ship", s.Vectors[0].Weights[0], ship/math.Hypot(ship, sea), 1e-15)
	if words, known := s.Coverage("the unique ship is new"); words != 3 || known != 1 {
		t.Errorf("%v of %v words known", known, words)
	}
}

func ExampleWords() {
	for word := range Words("Façade, 3D-printed 陶器", false) {
		fmt.Printf("[%s]", word)
	}
	// Output: [façade][d][printed][陶][器]
}
