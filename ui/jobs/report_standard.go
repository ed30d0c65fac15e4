package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/umeval/umeval/ui/export"
	"github.com/umeval/umeval/ui/view"
)

// The jobs that the reporting standard draws on.
const (
	reportReview   = "review"
	reportAnalysis = "analyze"
)

// reportMostRows is where raw data becomes too voluminous for an appendix: about forty pages.
const reportMostRows = 2000

// setting returns one of the part's settings as text, or nothing if the study lacks the job.
func (p reportPart) setting(name string) string {
	if p.task == nil {
		return ""
	}
	f, err := p.task.Setup().Field(name)
	if err != nil {
		return ""
	}
	return strings.Join(f.Values(), ", ")
}

func (r *Reporter) title() (title string, bylines []string) {
	review := r.part(reportReview)
	if authors := review.setting("authors"); authors != "" {
		bylines = append(bylines, authors)
	}
	return cmp.Or(review.setting("title"), "Evaluation of a user model"), bylines
}

// standard returns the items of section 6 of Chin (2001), each filled in or flagged.
func (r *Reporter) standard() export.Section {
	review, analysis := r.part(reportReview), r.part(reportAnalysis)
	described := func(label, key string, columns ...string) export.Item {
		item := export.Item{Label: label, Text: review.setting(key)}
		if columns = slices.DeleteFunc(columns, func(c string) bool { return c == "" }); item.Text == "" {
			item.Text = strings.Join(columns, ", ")
		}
		if item.Text == "" {
			item.Flagged, item.Text = true, fmt.Sprintf("Fill in %q in the study file's [%s].", key, reportReview)
		}
		return item
	}
	// computed points to the first of the analysis's tables that is there.
	computed := func(label, text string, tables ...string) export.Item {
		if analysis.task == nil {
			return export.Item{Label: label, Flagged: true, Text: "The study file has no [" + reportAnalysis + "]."}
		}
		for _, name := range tables {
			if t, err := analysis.Page.Table(name); err == nil && !t.Detail && len(t.Rows) > 0 {
				return export.Item{Label: label, Text: text, See: export.Reference{Section: reportAnalysis, Table: name}}
			}
		}
		return export.Item{Label: label, Flagged: true, Text: "This analysis does not give it."}
	}
	var method string
	for _, note := range analysis.Page.Notes {
		if rest, ok := strings.CutPrefix(note, "Method: "); ok && method == "" {
			method = rest
		}
	}
	return export.Section{
		Name: "study",
		Page: view.Page{Title: "The study", Sentences: []string{"These are the items that Chin (2001) asks every evaluation of a user model to report."},
			Notes: []string{"Chin, D. N. (2001). Empirical evaluation of user models and user-adapted systems. User Modeling and User-Adapted Interaction, 11, 181–194."}},
		Items: []export.Item{
			computed("Number of participants", "", "flow", "cells", "means"),
			described("Source of participants", "participants"),
			described("Their background", "background"),
			described("Independent variables", "independent", analysis.setting("between"), analysis.setting("within")),
			described("Dependent variables", "dependent", analysis.setting("outcome")),
			described("Covariates", "covariates", analysis.setting("covariates")),
			described("Procedure", "procedure"),
			computed("Analysis method", method, "tests", "anova"),
			computed("Post-hoc probabilities", "", "pairs"),
			computed("Effect size", "", "anova"),
			computed("Power", "", "power"),
			r.rawDataItem(),
		},
	}
}

func (r *Reporter) rawDataItem() export.Item {
	item := export.Item{Label: "Raw data"}
	switch raw, err := r.part(reportAnalysis).Page.Table("raw_data"); {
	case err != nil:
		item.Flagged, item.Text = true, "The study file has no ["+reportAnalysis+"]."
	case len(raw.Rows) > reportMostRows:
		item.Flagged, item.Text = true, fmt.Sprintf("Its %d rows are too many to print. Publish them beside the report: "+
			"the analysis's command writes them when given --table raw_data --format csv.", len(raw.Rows))
	default:
		item.See.Section = "raw data"
	}
	return item
}

func (r *Reporter) appendix() []export.Section {
	item := r.rawDataItem()
	if item.Flagged {
		return nil
	}
	raw, _ := r.part(reportAnalysis).Page.Table("raw_data") // the item found it
	raw.Detail = false
	return []export.Section{{Name: item.See.Section, Appendix: true, Page: view.Page{Title: item.Label, Tables: []view.Table{raw}}}}
}
