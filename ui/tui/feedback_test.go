package tui

import (
	"strings"
	"testing"

	"github.com/umeval/umeval/model/reference"
	"github.com/umeval/umeval/ui/jobs"
)

func TestFeedbackOpensOnItsResults(t *testing.T) {
	s := start(t).on("feedback").shows("Mean 3pt_avg on the shared residual", "> ipc-1", "invented", "After feedback, ipc-1")
	s.press("p", "w").shows("on the own residual", "> ide-dec-hi").turnTo("gains").shows("each query under ide-dec-hi")
	s.set("procedure", "standard,1,2,3,4").set("model", "ide-dec-hi,rocchio,bm25-rm3,ipc").turnTo("bars").shows("ipc-4-published", "n/a").fitsEverySize()
}

func TestFeedbackStepsThroughAQuery(t *testing.T) {
	s := start(t).on("feedback").turnTo("queries").press("down", "enter").shows("money laundering and fraud at a bank", "ipc-1, query 2", "isa")
	for _, text := range []string{"of the top 15 are relevant", "interests, by change", "relations", "pre-conditions", "query, interest"} {
		s.press(".").tick(20).shows(text).fitsEverySize()
	}
	s.press(".").shows("query 3", "[graph]").press(",").shows("query 2", "[modified]").press("r").shows("query 1", "[graph]")

	s.press(">", ".", ".")
	still := s.text()
	if s.tick(20).text() == still {
		t.Error("the interests do not move")
	}
	s.resize(160, 45).shows("pre-conditions", "nodes asked for").press("G").shows("dropped")
	s.press(" ", "+", "+", "+").tick(2000).shows("query 12", "[modified]")
	if s.frame.tab().screen().(animator).Playing() {
		t.Error("it plays on past the end")
	}
}

func TestFeedbackFollowsTheUser(t *testing.T) {
	s := start(t).on("feedback").press("i", "terns and zebras", "enter").shows("terns and zebras", "0 interests", "Tern colony")
	s.press("enter").shows("1 ✓ Tern colony").hides(" 0 interests").fitsEverySize()
	s.press("enter").shows("0 interests").press("enter", ",").shows("In no document: zebras")
	s.press("f").shows("taught 1 time").hides("Tern colony at").press("t").shows("Document").press("esc")
	s.set("measure", "map").shows("taught 1 time")

	var saved strings.Builder
	model, err := s.frame.tab().screen().(exporter).Shown(s.frame.tab().runner.Outcome.Page).Attachment(jobs.FeedbackModelOutput)
	reference.Must(t, err)
	reference.Must(t, model.Write(&saved))
	reference.Contains(t, saved.String(), "terns and zebras", "tern colony")

	s.press("r").shows("taught 0 times", "0 interests").press("R").hides(" 0 interests")
	s.press("i", "the", "enter", "enter", "t", "f").shows("No documents").fitsEverySize()
}

func TestFeedbackWithoutAUserModel(t *testing.T) {
	s := start(t).on("feedback").set("procedure", "standard").set("model", "rocchio")
	s.turnTo("step").press(".", " ").tick(100).shows("Only ipc has a user model").turnTo("try").press("i", "enter").shows("Only ipc has a user model")
}
