package tui

import "testing"

func TestArrowsMoveThePointAlongThePowerCurve(t *testing.T) {
	s := start(t).shows("You need 126 participants (63 a group)", "crossed", "0.8")
	s.press("left").shows("62 a group", "under-powered").press("right", "right").shows("64 a group").hides("under-powered")
	s.press("c").shows("umeval power --n 64 --omega2 0.06")
}

func TestOneKeyGivesChinsSizes(t *testing.T) {
	start(t, "z").shows("390 a group", "small").press("z").shows("63 a group").press("z").shows("24 a group", "large")
}

func TestEachOfTheThreeCanBeSolvedFor(t *testing.T) {
	start(t, "u").shows("chance of finding").press("u").shows("less for any smaller").press("u").shows("You need")
}

func TestEveryDesignHasACurveAndForgetsTheLastOnesSettings(t *testing.T) {
	s := start(t).set("test", "mixed").set("measurements", "4").set("term", "within").shows("effect of within", "partial η²")
	for _, test := range []string{"factorial", "ancova", "correlation", "proportions", "repeated", "oneway", "paired"} {
		s.set("test", test).shows("You need").hides("Error").hides("warning").hides("no bearing").fitsEverySize()
	}
	s.press("c").shows("umeval power --test paired").hides("measurements 4")
}

func TestSimulationStartsFromThePlanOnShow(t *testing.T) {
	s := start(t, "u").set("simulate", "true").shows("126 participants", "of 10000 simulated studies").fitsEverySize()
	s.turnTo("settling").shows("simulated studies").turnTo("means").fitsEverySize()
	s.set("means", "0,0;0,1").shows("find the interaction")
	s.set("simulate", "false").shows("less for any smaller")
}

func TestParticipantsAreTradedAgainstTopics(t *testing.T) {
	s := start(t).set("simulate", "true").set("replicates", "50").press("T").shows("24 participants on 8 topics", "16 topics")
	s.press("right").shows("on 10 topics").turnTo("trade").shows("traded against topics").fitsEverySize()
	s.press("T").hides("simulated studies")
}

func TestTheScheduleCanBeBlindedAndRedrawn(t *testing.T) {
	s := start(t).on("assign").set("within", "system=alpha,beta").set("topics", "4").press("tab").shows("P01", "█ alpha", "period 4").fitsEverySize()
	before := s.text()
	if s.press("n").text() == before {
		t.Error("a new seed left the schedule as it was")
	}
	s.press("b").hides("alpha").hides("beta").press("G").shows("P24").press("e").shows("experimenters' sheet")
}

func TestTheChecklistIsAnsweredInPlace(t *testing.T) {
	s := start(t).on("review").shows("0 met", "Is there a control condition").fitsEverySize()
	s.press("y").shows("1 met").press("enter", "enter").shows("1 at risk")
	s.press("i", "only twelve", "enter").shows("Note: only twelve").press("c").shows("--control yes", "--powered no", "powered: only twelve")
	s.press("esc", "x").shows("0 at risk").hides("only twelve").press("G").shows("External validity")
}

func TestTheReviewFollowsTheOtherTabs(t *testing.T) {
	s := start(t).on("review").on("power").set("n", "10").on("review").press("down").shows("1 at risk", "With the 20 planned")
	s.on("power").set("n", "70").on("review").shows("0 at risk")
}
