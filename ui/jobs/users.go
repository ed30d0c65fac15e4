package jobs

import (
	"context"

	"github.com/umeval/umeval/engine/users"
	"github.com/umeval/umeval/model/peruser"
	"github.com/umeval/umeval/model/table"
	"github.com/umeval/umeval/ui/job"
)

func usersSpec() job.Spec {
	return job.Spec{
		Name:    "users",
		Summary: "Summarise each user's precision, recall and satisfaction",
		Help: `Reads a table with a row for each user and task. Every numeric column is a measure:
it gets means with intervals, and correlations with the others.`,
		Usage: `umeval users iclef2006.csv
umeval users iclef2006.csv --where "recall<0.7" --table users`,
		New:         func() job.Job { return &usersJob{} },
		Example:     func() job.Job { return &usersJob{Path: job.ExamplePath("iclef2006.csv")} },
		ExampleNote: "the published figures of Al-Maskari and colleagues' iCLEF 2006 study",
	}
}

type usersJob struct {
	Path    string
	Columns peruser.Columns
	Where   []string
	X, Y    string
}

func (j *usersJob) Fields() []job.Field {
	return append([]job.Field{
		job.File(&j.Path, "data", "table with a row for each user and task").Argument(),
		job.Repeated(&j.Where, "where", "keep only rows that meet a condition, such as recall<0.5", ';'),
		job.Column(&j.X, "x", "data", "measure across the scatter plot"),
		job.Column(&j.Y, "y", "data", "measure up the scatter plot"),
	}, job.Under("Columns",
		job.Column(&j.Columns.User, "user", "data", "column that names the user"),
		job.Column(&j.Columns.Task, "task", "data", "column that names the task"),
		job.Column(&j.Columns.Precision, "precision", "data", "column of precision"),
		job.Column(&j.Columns.Recall, "recall", "data", "column of recall"),
		job.Columns(&j.Columns.Measures, "measures", "data", "columns to summarise (default: every numeric one)"),
	)...)
}

func (j *usersJob) Run(ctx context.Context, in *job.Files, _ func(job.Result)) (job.Result, error) {
	t, err := in.Table(j.Path)
	if err != nil {
		return nil, err
	}
	study, err := peruser.FromTable(t, j.Columns)
	if err != nil {
		return nil, err
	}
	study = users.WithF(study)
	for _, text := range j.Where {
		condition, err := table.ParseCondition(text)
		if err == nil {
			study, err = study.Where(condition)
		}
		if err != nil {
			return nil, err
		}
	}
	r := UsersResult{Study: study}
	if r.X, r.Y, err = scatterAxes(study, j.X, j.Y); err != nil {
		return nil, err
	}
	r.Summary, err = users.Summarize(ctx, study)
	return r, err
}
