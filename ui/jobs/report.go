package jobs

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/kballard/go-shellquote"

	"github.com/umeval/umeval/engine/parallel"
	"github.com/umeval/umeval/ui/export"
	"github.com/umeval/umeval/ui/job"
	"github.com/umeval/umeval/ui/view"
)

// Reporter makes the report of a study. It holds copies of the settings, so it
// may run on another goroutine while the workspace changes.
type Reporter struct {
	// Flags are those that the report's command line needs beside the study file.
	Flags []string

	workspace *job.Workspace
	saved     bool
	parts     []reportPart
}

// reportPart is one job of the study and, once run, its outcome.
type reportPart struct {
	task *job.Task
	run  *job.Run
	job.Outcome
}

// NewReporter readies a report on every section of a study. Saved says whether
// the study file holds the settings as they are. With examples, the jobs that
// have no section run too, on their built-in examples.
func NewReporter(w *job.Workspace, saved, examples bool) *Reporter {
	r := &Reporter{workspace: w.Snapshot(), saved: saved && w.Path != ""}
	for _, t := range r.workspace.Tasks {
		if examples || r.workspace.Has(t) {
			r.parts = append(r.parts, reportPart{task: t, run: r.workspace.Prepare(t)})
		}
	}
	return r
}

// Save runs the study and writes its report to a file, never over an input. It
// returns the labels of the items that the report flags.
func (r *Reporter) Save(ctx context.Context, path string, format export.ReportFormat, publish func(job.Result)) (flagged []string, err error) {
	if err := r.workspace.Guard(path); err != nil {
		return nil, err
	}
	output := []string{"--out", filepath.Base(path)}
	if implied, _ := export.ReportFormatFor("", path); implied.Name != format.Name {
		output = append(output, "--format", format.Name)
	}
	report, flagged, err := r.run(ctx, publish, output)
	if err != nil {
		return nil, err
	}
	return flagged, format.Save(ctx, path, report, r.workspace.Guard)
}

// Write is Save for a stream.
func (r *Reporter) Write(ctx context.Context, w io.Writer, format export.ReportFormat, publish func(job.Result)) (flagged []string, err error) {
	report, flagged, err := r.run(ctx, publish, []string{"--format", format.Name})
	if err != nil {
		return nil, err
	}
	return flagged, format.Write(ctx, w, report)
}

// reportProgress counts the sections that have run.
type reportProgress struct{ done, total int }

func (p reportProgress) Page() view.Page             { return view.Page{} }
func (p reportProgress) Progress() (done, total int) { return p.done, p.total }

// run returns the report, whose command line ends with the flags in output.
func (r *Reporter) run(ctx context.Context, publish func(job.Result), output []string) (report export.Report, flagged []string, err error) {
	if len(r.parts) == 0 {
		return report, nil, fmt.Errorf("%s has no section to report on; add one, such as [analyze]", r.workspace.Path)
	}
	var done atomic.Int64
	progress := func(job.Result) { publish(reportProgress{int(done.Load()), len(r.parts)}) }
	err = parallel.For(ctx, len(r.parts), func(_, i int) (err error) {
		part := &r.parts[i]
		if part.Outcome, err = part.run.Do(ctx, progress); err != nil {
			return fmt.Errorf("[%s]: %w", part.task.Spec.Section(), err)
		}
		done.Add(1)
		progress(nil)
		return nil
	})
	if err == nil {
		err = ctx.Err() // a job that is stopped may return what it has so far
	}
	if err != nil {
		return report, nil, err
	}
	reproduction, err := r.reproduction(output)
	if err != nil {
		return report, nil, err
	}
	standard := r.standard()
	for _, item := range standard.Items {
		if item.Flagged {
			flagged = append(flagged, item.Label)
		}
	}
	report.Title, report.Bylines = r.title()
	report.Sections = slices.Concat(r.summary(), []export.Section{standard}, r.results(), []export.Section{reproduction}, r.appendix())
	return report, flagged, nil
}

// part returns the job with a name, or the zero part if the study has none.
func (r *Reporter) part(name string) reportPart {
	if i := slices.IndexFunc(r.parts, func(p reportPart) bool { return p.task.Spec.Name == name }); i >= 0 {
		return r.parts[i]
	}
	return reportPart{}
}

func (p reportPart) title() string {
	if p.Page.Title != "" {
		return p.Page.Title
	}
	return p.task.Spec.Summary
}

// summary gives each section's verdict, unless the report is too short to need it.
func (r *Reporter) summary() []export.Section {
	if len(r.parts) < 2 {
		return nil
	}
	s := export.Section{Name: "summary", Page: view.Page{Title: "Summary"}}
	for _, p := range r.parts {
		item := export.Item{Label: p.title(), See: export.Reference{Section: p.task.Spec.Name}}
		if len(p.Page.Sentences) > 0 {
			item.Text = p.Page.Sentences[0]
		}
		if p.Example != "" {
			item.Label += " (built-in example)"
		}
		s.Items = append(s.Items, item)
	}
	return []export.Section{s}
}

func (r *Reporter) results() []export.Section {
	var sections []export.Section
	for _, p := range r.parts {
		page := p.Labelled()
		page.Title = p.title()
		if p.task.Spec.Name == reportReview { // the standard's section has the description
			page.Tables = slices.DeleteFunc(slices.Clone(page.Tables), func(t view.Table) bool { return t.Name == "description" })
		}
		sections = append(sections, export.Section{Name: p.task.Spec.Name, Page: page})
	}
	return sections
}

func (r *Reporter) reproduction(output []string) (export.Section, error) {
	s := export.Section{Name: "reproduction", Page: view.Page{Title: "Reproducing this report"}}
	study := filepath.Base(r.workspace.Path)
	var commands, checksums, seeds []string
	for _, p := range r.parts {
		command, whole := r.command(p.task)
		if r.saved && !whole {
			command += " " + shellquote.Join("--study", study)
		} else if !whole {
			s.Page.Warn("The command for %s leaves out settings that only a study file keeps; save the study and make the report again.", p.task.Spec.Name)
		}
		commands = append(commands, command)
		for _, input := range p.Inputs {
			checksums = append(checksums, input.SHA256+"  "+r.workspace.Relative(input.Path))
		}
		if seed, err := p.task.Setup().Field("seed"); err == nil && !seed.Hidden {
			seeds = append(seeds, seed.Text()+" for "+p.task.Spec.Name)
		}
	}
	if len(seeds) > 0 {
		s.Page.Say("The results are those of umeval, version %s, with the seed %s.", job.Version(), strings.Join(seeds, ", "))
	} else {
		s.Page.Say("The results are those of umeval, version %s. Nothing was drawn at random, so there is no seed.", job.Version())
	}
	if r.saved {
		text, err := os.ReadFile(r.workspace.Path)
		if err != nil {
			return s, err
		}
		checksums = append(checksums, fmt.Sprintf("%x  %s", sha256.Sum256(text), study))
		s.Listings = append(s.Listings, export.Listing{Introduction: "In the study file's folder, this makes the whole report again:",
			Lines: []string{shellquote.Join(slices.Concat([]string{"umeval", "report", study}, r.Flags, output)...)}})
	}
	s.Listings = append(s.Listings, export.Listing{Introduction: "Each section's results come from one command:", Lines: commands})
	if len(checksums) > 0 {
		const digits = 2 * sha256.Size
		slices.SortFunc(checksums, func(a, b string) int { return strings.Compare(a[digits:], b[digits:]) })
		s.Listings = append(s.Listings, export.Listing{Introduction: "The inputs have these SHA-256 checksums:", Lines: slices.Compact(checksums)})
	}
	return s, nil
}

// command returns a task's command line as it is fit to publish, and whether
// that is the whole of it. Its paths start from the study file's folder, and it
// leaves to that file the exclusions, which can name people, and the review's prose.
func (r *Reporter) command(t *job.Task) (command string, whole bool) {
	t, whole = t.Clone(), t.Spec.Name != reportReview || !r.saved // a review reads the other sections
	for _, f := range t.Setup().Fields() {
		values, given := t.Given(f.Name)
		switch {
		case !given:
		case f.Name == "exclude" && t.Spec.Name == reportAnalysis || t.Spec.Name == reportReview:
			t.Reset(f.Name)
			whole = false
		case f.IsPath():
			paths := make([]string, len(values))
			for i, path := range values {
				paths[i] = r.workspace.Relative(path)
			}
			_ = t.Set(f.Name, paths...) // any text is a path
		}
	}
	return t.Command(), whole
}
