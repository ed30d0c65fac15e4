package widget

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/umeval/umeval/ui/job"
)

// Frame is how often the screen follows a running job or an animation.
const Frame = 50 * time.Millisecond

// Runner runs one job at a time in the background. The job never waits for the
// screen: it leaves its latest result to be collected once a Frame.
type Runner struct {
	Outcome job.Outcome // the latest; its Result is nil until there is one
	Err     error       // of the latest run, whose Outcome is then an earlier one
	Partial bool        // Outcome is a snapshot of a run that has not ended, or was stopped
	Stale   bool        // Outcome is from earlier settings

	current *attempt
	alive   sync.WaitGroup
}

// attempt is one run. Messages from any but the current one are ignored.
type attempt struct {
	runner  *Runner
	run     *job.Run
	cancel  context.CancelFunc
	started time.Time
	latest  atomic.Pointer[job.Result]
	ended   chan RunMsg
}

// RunMsg is news of a run: a snapshot, its end, or only that it goes on.
type RunMsg struct {
	attempt *attempt
	outcome job.Outcome
	err     error
	ended   bool
}

// Start cancels any run and begins another.
func (r *Runner) Start(run *job.Run) tea.Cmd {
	r.Stop()
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{runner: r, run: run, cancel: cancel, started: time.Now(), ended: make(chan RunMsg, 1)}
	r.current, r.Stale = a, true
	r.alive.Go(func() {
		defer cancel()
		outcome, err := run.Do(ctx, func(partial job.Result) { a.latest.Store(&partial) })
		a.ended <- RunMsg{a, outcome, err, true}
	})
	return a.await
}

func (a *attempt) await() tea.Msg {
	select {
	case msg := <-a.ended:
		return msg
	case <-time.After(Frame):
	}
	msg := RunMsg{attempt: a}
	if partial := a.latest.Swap(nil); partial != nil {
		msg.outcome, msg.err = a.run.Outcome(*partial)
	}
	return msg
}

// Deliver hands the news to its Runner. It returns that Runner if it has a new
// Outcome, and the command that awaits more news.
func (m RunMsg) Deliver() (updated *Runner, next tea.Cmd) {
	r := m.attempt.runner
	if r.current != m.attempt {
		return nil, nil
	}
	if m.outcome.Result != nil && m.err == nil {
		r.Outcome, r.Err, r.Partial, r.Stale, updated = m.outcome, nil, !m.ended, false, r
	}
	if !m.ended {
		return updated, m.attempt.await
	}
	if r.current = nil; !errors.Is(m.err, context.Canceled) {
		r.Err = m.err
	}
	return updated, nil
}

// Running reports whether a run is under way, and for how long it has been.
func (r *Runner) Running() (bool, time.Duration) {
	if r.current == nil {
		return false, 0
	}
	return true, time.Since(r.current.started)
}

// Stop cancels any run, and keeps what it has shown so far.
func (r *Runner) Stop() {
	if r.current != nil {
		r.current.cancel()
		r.current = nil
	}
}

// Close stops any run, and waits for it to clean up after itself.
func (r *Runner) Close() {
	r.Stop()
	r.alive.Wait()
}
