package tui

import "testing"

func TestAnalyzeOpensOnWhoIsHelped(t *testing.T) {
	s := start(t).on("analyze").shows("invented study", "score with adaptive against plain", "everyone", "low (2)", "hindered", "← worse 0 better →")
	s.fitsEverySize().press("B").shows("← better 0 worse →", "adaptive helps where it is high")
	s.press("a").shows("score with plain against adaptive")
}

func TestAnalyzeFollowsItsSettings(t *testing.T) {
	s := start(t).on("analyze").set("outcome", "seconds").set("log", "true").shows("← better 1 worse →", "ratio")
	s.set("subgroups", "").hides("[helped]").shows("seconds by system")
	s.set("outcome", "secnds").shows(`did you mean "seconds"`)
}

func TestAnalyzeDrawsEveryChart(t *testing.T) {
	s := start(t).on("analyze")
	for _, name := range []string{"means", "who", "people", "interaction", "residuals", "normality", "anova", "differences"} {
		s.turnTo(name).hides("Too small")
	}
	s.shows("P01").fitsEverySize()
}
