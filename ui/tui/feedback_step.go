package tui

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/engine/feedback"
	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/jobs"
	"github.com/umeval/umeval/ui/view"
	"github.com/umeval/umeval/ui/widget"
)

const (
	feedbackPace = 0.08 // of a stage's movement, in one frame
	feedbackStay = 3    // how long playing stays on a stage, in such movements
)

// feedbackStep steps through the queries of an evaluation, a stage at a time.
type feedbackStep struct {
	feedbackRound
	run     *feedback.Run
	query   int
	due     bool // the round has yet to be replayed, which waits until it is on show
	playing bool
	speed   int // each step doubles it
}

func (s *feedbackStep) Name() string { return "step" }

func (s *feedbackStep) Show(o job.Outcome) {
	s.result = o.Result.(jobs.FeedbackResult)
	s.open(s.result.Focus, s.query)
}

// open goes to a query of a system or, for a baseline, of the first that has a user model.
func (s *feedbackStep) open(run *feedback.Run, query int) {
	if at := slices.IndexFunc(s.result.Runs, func(run feedback.Run) bool { return run.Model == feedback.IPC }); run.Model != feedback.IPC && at >= 0 {
		run = &s.result.Runs[at]
	}
	s.run, s.query, s.due = run, widget.Clamp(query, 0, len(s.result.Queries)-1), true
	s.cursors = [feedbackStages]widget.Cursor{}
}

func (s *feedbackStep) replay() {
	if s.due && s.run.Model == feedback.IPC {
		s.set(s.result.Replay(context.Background(), s.run, s.query))
	} else if s.due {
		s.round, s.reason = nil, feedbackNoModel
	}
	s.due = false
}

func (s *feedbackStep) Render(width, height int) string {
	s.replay()
	title := fmt.Sprintf("%s, query %s", s.run.Name(), view.Plain(s.result.Queries[s.query].ID))
	scores := s.run.Scores[s.result.Residual]
	if width >= 100 {
		title += fmt.Sprintf(": %s → %s", view.Fixed(scores.Initial[s.query], 3), view.Fixed(scores.Feedback[s.query], 3))
	}
	return s.render(title, width, height)
}

func (s *feedbackStep) Actions() []widget.Action {
	s.replay()
	toQuery := func(by int) func() {
		return func() {
			s.open(s.run, s.query+by)
			s.turn(s.stage)
		}
	}
	faster := func(by int) func() { return func() { s.speed = widget.Clamp(s.speed+by, -2, 3) } }
	return append([]widget.Action{
		widget.On(". ,", "step", func() { s.step(1) }, "."), widget.Also(func() { s.step(-1) }, ","),
		widget.On("←→", "query", toQuery(-1), "left", "h"), widget.Also(toQuery(1), "right", "l"),
		widget.On("space", "play", func() { s.playing = !s.playing }, " "),
		widget.On("+ -", "speed", faster(1), "+").Minor(), widget.Also(faster(-1), "-"),
		widget.On("r", "restart", func() { s.step(-s.position()) }).Minor(),
	}, s.scrollActions()...)
}

func (s *feedbackStep) position() int { return s.query*feedbackStages + s.stage }

// step moves along the stages of all the queries, and stops playing at their end.
func (s *feedbackStep) step(by int) {
	to := s.position() + by
	if to < 0 || to >= len(s.result.Queries)*feedbackStages {
		s.playing = false
		return
	}
	if to/feedbackStages != s.query {
		s.open(s.run, to/feedbackStages)
	}
	s.turn(to)
}

func (s *feedbackStep) Playing() bool { return s.playing || s.moved < 1 }

func (s *feedbackStep) Tick() {
	if s.moved += math.Ldexp(feedbackPace, s.speed); s.playing && s.moved >= feedbackStay {
		s.step(1)
	}
}
