package jobs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/umeval/umeval/engine/stats"
	"github.com/umeval/umeval/engine/users"
	"github.com/umeval/umeval/model/peruser"
	"github.com/umeval/umeval/model/source"
	"github.com/umeval/umeval/ui/view"
)

// UsersResult is a per-user study with its summary.
type UsersResult struct {
	Study *peruser.Study
	users.Summary
	X, Y *peruser.Measure // of the scatter plot
}

// scatterAxes returns the chosen measures, by default recall and precision.
func scatterAxes(s *peruser.Study, xName, yName string) (x, y *peruser.Measure, err error) {
	for _, name := range []string{xName, yName} {
		if name != "" && s.Measure(name) == nil {
			return nil, nil, fmt.Errorf("there is no measure %q to plot; %s", name, source.Suggest(name, s.Names()))
		}
	}
	x = cmp.Or(s.Measure(cmp.Or(xName, s.Columns.Recall)), &s.Measures[0])
	y = cmp.Or(s.Measure(cmp.Or(yName, s.Columns.Precision)), &s.Measures[min(1, len(s.Measures)-1)])
	return x, y, nil
}

// Page shows each user, the means by task, and which measures go together.
func (r UsersResult) Page() view.Page {
	s := r.Study
	p := view.Page{
		Title:  "Each user's effectiveness and satisfaction",
		Tables: []view.Table{r.usersTable(), r.meansTable(), r.correlationsTable()},
		Charts: []view.Chart{r.scatter(), r.meansChart()},
		Resolved: map[string]string{
			"x": r.X.Name, "y": r.Y.Name, "user": s.Columns.User, "task": s.Columns.Task,
			"precision": s.Columns.Precision, "recall": s.Columns.Recall,
		},
	}
	people := len(slices.Compact(slices.Sorted(slices.Values(s.Users))))
	p.Say("%s on %s. %s", view.Plural(people, "user"), view.Plural(len(s.TaskOrder), "task"), r.spread())
	if verdict := r.correlationVerdict(); verdict != "" {
		p.Say("%s", verdict)
	}
	if len(s.Skipped) > 0 {
		p.Note("Columns without numbers are not summarised: %s.", source.List(s.Skipped))
	}
	return p
}

// spread says how far users differ on the measures of the scatter plot.
func (r UsersResult) spread() string {
	var parts []string
	for _, m := range slices.Compact([]*peruser.Measure{r.Y, r.X}) {
		if values := stats.Present(m.Values); len(values) > 0 {
			parts = append(parts, fmt.Sprintf("%s runs from %.2f to %.2f", m.Name, slices.Min(values), slices.Max(values)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Their " + strings.Join(parts, ", and ") + "."
}

func (r UsersResult) correlationVerdict() string {
	tested := slices.DeleteFunc(slices.Clone(r.Correlations), func(c users.Correlation) bool { return math.IsNaN(c.P) })
	if len(tested) == 0 {
		return ""
	}
	best := slices.MinFunc(tested, func(a, b users.Correlation) int { return cmp.Compare(a.P, b.P) })
	strongest := fmt.Sprintf("%s with %s on %s (r = %.2f, corrected %s)", best.X, best.Y, best.Task, best.Value, view.P(best.Adjusted))
	found := len(slices.DeleteFunc(slices.Clone(tested), func(c users.Correlation) bool { return c.Adjusted >= 0.05 }))
	if found == 0 {
		return fmt.Sprintf("No two measures clearly go together once %s are allowed for; the closest is %s.", view.Plural(len(tested), "test"), strongest)
	}
	return fmt.Sprintf("Measures clearly go together in %d of %s, most clearly %s.", found, view.Plural(len(tested), "pair"), strongest)
}

func (r UsersResult) usersTable() view.Table {
	s := r.Study
	t := view.Table{Name: "users", Title: "Each user", Columns: []view.Column{view.Label("user"), view.Label("task")}, Detail: len(s.Users) > 50}
	help := map[string]string{
		s.Columns.Precision: "the share of what the user saved that was right",
		s.Columns.Recall:    "the share of what was wanted that the user found",
		users.FName:         "the harmonic mean of precision and recall",
	}
	for _, m := range s.Measures {
		t.Columns = append(t.Columns, view.Decimal(m.Name, 2).Explained(help[m.Name]).WithBar())
	}
	for row := range s.Users {
		cells := []view.Cell{view.Text(s.Users[row]), view.Text(s.Tasks[row])}
		for _, m := range s.Measures {
			cells = append(cells, view.Number(m.Values[row]))
		}
		t.Add(cells...)
	}
	return t
}

func (r UsersResult) meansTable() view.Table {
	t := view.Table{Name: "means", Title: "Means over users, with 95% intervals", Columns: []view.Column{
		view.Label("task"), view.Label("measure"), view.Count("n"), view.Decimal("mean", 2).WithBar(), view.Decimal("lo", 2), view.Decimal("hi", 2),
	}}
	for _, m := range r.Means {
		t.Add(view.Text(m.Task), view.Text(m.Measure), view.Int(m.N), view.Number(m.Value), view.Number(m.Lo), view.Number(m.Hi))
	}
	return t
}

func (r UsersResult) correlationsTable() view.Table {
	t := view.Table{
		Name: "correlations", Title: "Do they go together? Pearson's r over users",
		Caption: "p_adjusted has Holm's correction for all the rows; * marks those under .05.",
		Columns: []view.Column{
			view.Label("task"), view.Label("x"), view.Label("y"), view.Count("n"),
			view.Decimal("r", 2).Explained("from -1 to 1; 0 is no straight-line relation"), view.Decimal("lo", 2), view.Decimal("hi", 2),
			view.PValue("p"), view.PValue("p_adjusted"),
		},
	}
	for _, c := range r.Correlations {
		t.Add(view.Text(c.Task), view.Text(c.X), view.Text(c.Y), view.Int(c.N),
			view.Number(c.Value), view.Number(c.Lo), view.Number(c.Hi), view.Number(c.P), view.Starred(c.Adjusted))
	}
	return t
}

func (r UsersResult) scatter() view.Chart {
	chart := view.Chart{
		Name: "scatter", Title: r.Y.Name + " against " + r.X.Name, Caption: "Each point is one user on one task.",
		X: r.axis(r.X.Name), Y: r.axis(r.Y.Name),
	}
	series := map[string]int{}
	for i, task := range r.Study.TaskOrder {
		series[task] = i
		chart.Series = append(chart.Series, view.Series{Name: task, Style: view.Points, Colour: i})
	}
	for row, task := range r.Study.Tasks {
		chart.Series[series[task]].Add(r.X.Values[row], r.Y.Values[row])
	}
	return chart
}

func (r UsersResult) axis(measure string) view.Axis {
	if measure == r.Study.Columns.Precision || measure == r.Study.Columns.Recall {
		return view.Axis{Title: measure, Max: 1}
	}
	return view.Axis{Title: measure}
}

func (r UsersResult) meansChart() view.Chart {
	names, tasks := r.Study.Names(), r.Study.TaskOrder
	chart := view.Chart{Name: "intervals", Title: "Means over users, with 95% intervals", X: view.Axis{Categories: names}, Y: view.Axis{Title: "mean"}}
	for i, task := range tasks {
		s := view.Series{Name: task, Style: view.Points, Colour: i}
		for position, m := range r.Means[i*len(names):][:len(names)] {
			s.AddInterval(float64(position)+view.Dodge(i, len(tasks)), m.Value, m.Lo, m.Hi)
		}
		chart.Series = append(chart.Series, s)
	}
	return chart
}
