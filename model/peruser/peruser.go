// Package peruser reads what was measured of each user on each task.
package peruser

import (
	"fmt"
	"math"
	"slices"

	"github.com/umeval/umeval/model/source"
	"github.com/umeval/umeval/model/table"
)

// AllTasks is the task of every row when the table has no task column.
const AllTasks = "all"

// Columns names the table's columns. An empty name means the usual one.
type Columns struct {
	User, Task, Precision, Recall string
	Measures                      []string // empty for every numeric column
}

// Study has a row for each user on each task.
type Study struct {
	Users, Tasks []string // of each row
	TaskOrder    []string
	Measures     []Measure
	Columns      Columns  // as found
	Skipped      []string // the columns that hold no numbers
}

// Measure is a value for each row, NaN where it is missing.
type Measure struct {
	Name   string
	Values []float64
}

// Measure returns the measure with a name, or nil.
func (s *Study) Measure(name string) *Measure {
	if i := slices.IndexFunc(s.Measures, func(m Measure) bool { return table.Fold(m.Name) == table.Fold(name) }); i >= 0 {
		return &s.Measures[i]
	}
	return nil
}

// FromTable reads a per-user table.
func FromTable(t *table.Table, names Columns) (*Study, error) {
	user, err := t.Pick(names.User, "user", "user", "participant", "subject", "user id", "participant id", "id", "avatar")
	if err != nil {
		return nil, err
	}
	task, err := t.PickOptional(names.Task, "task", "topic")
	if err != nil {
		return nil, err
	}
	s := &Study{Columns: Columns{User: user.Name, Task: task.Name}}
	if err := s.readRows(user, task); err != nil {
		return nil, err
	}
	precision, err := t.PickOptional(names.Precision, "precision")
	if err != nil {
		return nil, err
	}
	recall, err := t.PickOptional(names.Recall, "recall")
	if err != nil {
		return nil, err
	}
	s.Columns.Precision, s.Columns.Recall = precision.Name, recall.Name
	return s, s.readMeasures(t, names.Measures)
}

func (s *Study) readRows(user, task table.Column) error {
	if err := user.Complete(); err != nil {
		return err
	}
	tasks := table.Factor{Levels: []string{AllTasks}, Codes: make([]int32, user.Len())}
	if task.Exists() {
		var err error
		if err = task.Complete(); err == nil {
			tasks, err = task.Factor()
		}
		if err != nil {
			return err
		}
	}
	s.TaskOrder = tasks.Levels
	seen := make(map[[2]string]bool, user.Len())
	for row, code := range tasks.Codes {
		key := [2]string{user.Text(row), tasks.Levels[code]}
		if seen[key] {
			return user.Errorf(row, "user %q has a second row for task %q; keep one, or choose the column that tells them apart with --task", key[0], key[1])
		}
		seen[key] = true
		s.Users, s.Tasks = append(s.Users, key[0]), append(s.Tasks, key[1])
	}
	return nil
}

func (s *Study) readMeasures(t *table.Table, names []string) error {
	if len(names) == 0 {
		for _, c := range t.Columns() {
			switch {
			case c.Name == s.Columns.User || c.Name == s.Columns.Task:
			case c.MostlyNumeric() || s.isShare(c.Name):
				names = append(names, c.Name)
			default:
				s.Skipped = append(s.Skipped, c.Name)
			}
		}
	}
	for _, name := range names {
		c, err := t.Column(name)
		if err != nil {
			return err
		}
		values, err := c.Numbers()
		if err != nil {
			return err
		}
		outside := func(x float64) bool { return !math.IsNaN(x) && (x < 0 || x > 1) }
		if row := slices.IndexFunc(values, outside); row >= 0 && s.isShare(c.Name) {
			return c.Errorf(row, "%s is not a share from 0 to 1; divide percentages by 100 or write them as 50%%", c.Text(row))
		}
		s.Measures = append(s.Measures, Measure{c.Name, values})
	}
	if len(s.Measures) == 0 {
		return source.Errorf(t.Name, 0, "no column holds numbers; add a measure such as precision or recall")
	}
	return nil
}

func (s *Study) isShare(name string) bool {
	return name == s.Columns.Precision || name == s.Columns.Recall
}

// Where returns the study with only the rows that meet a condition.
func (s *Study) Where(c table.Condition) (*Study, error) {
	var meets func(row int) bool
	switch m, column := s.Measure(c.Column), table.Fold(c.Column); {
	case m != nil:
		meets = func(row int) bool { return c.HoldsForNumber(m.Values[row]) }
	case column == "user" || column == table.Fold(s.Columns.User):
		meets = func(row int) bool { return c.HoldsForText(s.Users[row]) }
	case column == "task" || column == table.Fold(s.Columns.Task):
		meets = func(row int) bool { return c.HoldsForText(s.Tasks[row]) }
	default:
		return nil, fmt.Errorf("where: there is no column %q; %s", c.Column, source.Suggest(c.Column, append(s.Names(), "user", "task")))
	}
	kept := s.subset(meets)
	if len(kept.Users) == 0 {
		return nil, fmt.Errorf("where: no row has %s %s %s; loosen the condition", c.Column, c.Operator, c.Value)
	}
	return kept, nil
}

// OnTask returns the study with only one task's rows.
func (s *Study) OnTask(task string) *Study {
	return s.subset(func(row int) bool { return s.Tasks[row] == task })
}

// Names returns the measures' names.
func (s *Study) Names() []string {
	names := make([]string, len(s.Measures))
	for i, m := range s.Measures {
		names[i] = m.Name
	}
	return names
}

func (s *Study) subset(keep func(row int) bool) *Study {
	kept := &Study{Columns: s.Columns, Skipped: s.Skipped, Measures: make([]Measure, len(s.Measures))}
	tasks := map[string]bool{}
	for row := range s.Users {
		if keep(row) {
			kept.Users, kept.Tasks = append(kept.Users, s.Users[row]), append(kept.Tasks, s.Tasks[row])
			tasks[s.Tasks[row]] = true
			for i, m := range s.Measures {
				kept.Measures[i] = Measure{m.Name, append(kept.Measures[i].Values, m.Values[row])}
			}
		}
	}
	kept.TaskOrder = slices.DeleteFunc(slices.Clone(s.TaskOrder), func(task string) bool { return !tasks[task] })
	return kept
}
