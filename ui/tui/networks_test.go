package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/model/network"
	"github.com/umeval/umeval/model/reference"
)

func TestKeysSetEvidenceAndTheBarsMove(t *testing.T) {
	s := start(t).on("bn query").shows(">TimePressure", "ArticulationRate", "+►", "−►", "Load=high from 36% to 72%", "Load raises FilledPauses").fitsEverySize()
	s.press("X").shows("With no evidence").tick(10).hides("●")
	s.press("enter").shows("TimePressure=no adds")
	before := s.text()
	if s.tick(10).text() == before || s.frame.tab().screen().(animator).Playing() {
		t.Error("the bars did not move and come to rest")
	}
	s.press("enter").shows("TimePressure=yes adds").press("right", "right", "t").shows(">Load", "chance of Load=high", "●TimePressure")
	s.press("/", "Content", "enter", "enter").shows("ContentQuality=low adds").press("x").hides("ContentQuality=low")
	s.resize(160, 45).shows("╭ Speed ─", "mid").press("d").shows("← +TimePressure, −SecondaryTask")
}

func TestAViolatedSignIsMarked(t *testing.T) {
	s := start(t).on("bn query").set("arcs", "Speed -> Load -").shows("!−►")
	s.turnTo("signs").shows("! violated").turnTo("tables").press("/", "violated", "enter").shows("Load")
}

func TestALargeNetworkIsAList(t *testing.T) {
	s := start(t).on("bn query").set("network", reference.Path(t, "bn/networks/asia.bif")).shows("►", "either")
	s.press("/", "lung", "enter", "enter", "/", "either", "enter", "enter", "enter").shows("the evidence is impossible").press("enter").hides("impossible")
	s.set("network", reference.Path(t, "bn/networks/andes.bif")).hides("►").press("G", "enter").shows("100%").fitsEverySize()
}

func TestEachNetworkJobOpensOnItsExample(t *testing.T) {
	s := start(t)
	for name, verdict := range map[string]string{
		"bn learn": "keeps 15 of its 15 signs", "bn adapt": "predicts held-out users best", "bn structure": "The learned structure predicts", "bn recognize": "TimePressure is recognised",
	} {
		s.on(name).shows(verdict, "invented").fitsEverySize()
		for range s.frame.tab().screens {
			s.press("v")
		}
		s.turnTo("network").shows("Articulatio", "►").fitsEverySize()
	}
	s.on("bn adapt").turnTo("rates").shows("Which rows adapt fastest").set("for", "u03").shows("40 new observations of u03")
}

// Following each wire of a layout must lead to exactly the network's arcs.
func TestWiresNeverRunAlongEachOther(t *testing.T) {
	drawn := 0
	for trial := range 300 {
		random := parallel.Rand(1, trial)
		variables := make([]network.Variable, 2+random.IntN(8))
		for v := range variables {
			variables[v] = network.Variable{Name: fmt.Sprint("v", v), States: []string{"a"}, Parents: random.Perm(v)[:random.IntN(min(v, 3)+1)]}
		}
		n, err := network.New("random", variables...)
		reference.Must(t, err)
		s := &networkScreen{}
		s.Network, s.layers = n, networkLayers(n, n.Children())
		s.order = slices.Concat(s.layers...)
		columns, fits := layOut(n, s.layers, 30, s.names(8).shape)
		if !fits {
			continue
		}
		drawn++
		for _, column := range columns {
			for i, wire := range column.wires {
				for _, later := range column.wires[i+1:] {
					if slices.Contains(wire.to, later.from) || slices.ContainsFunc(wire.to, func(y int) bool { return slices.Contains(later.to, y) }) {
						t.Fatalf("trial %d: wires %v and %v share a row", trial, wire, later)
					}
				}
			}
		}
		if picture := ansi.Strip(s.drawing(200, 30)); strings.Count(picture, "►") != len(n.Arcs()) {
			t.Fatalf("trial %d has %d arcs:\n%s", trial, len(n.Arcs()), picture)
		}
	}
	if drawn < 280 {
		t.Errorf("only %d of 300 small networks could be drawn", drawn)
	}
}

func TestOneKeyQueriesALearnedNetwork(t *testing.T) {
	t.Chdir(t.TempDir())
	s := start(t).on("bn learn").press("U").shows("Wrote learned.bif", "With no evidence", "+►")
	s.press("enter").shows("TimePressure=no adds").press("c").shows("bn query", "learned.bif").press("esc")
	s.on("bn structure").press("U").shows("replaces the settings").press("y").shows("Wrote learned-2.bif", "With no evidence")
	s.on("bn learn").set("data", "absent.csv").press("U").shows("there is no finished result")
}
