package jobs

import (
	"context"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/ui/job"
)

func powerSpec() job.Spec {
	return job.Spec{
		Name:    "power",
		Summary: "Find the sample size, power or detectable effect of a study",
		Help: `Give two of --n, an effect (--d, --f or --omega2) and --power; the third is solved for.
Power is the chance that the study finds an effect that is really there.`,
		Usage: `umeval power --test two-sample --d 0.5 --power 0.8
umeval power --test oneway --groups 3 --omega2 0.06 --n 52`,
		New: func() job.Job { return &powerJob{power.Default()} },
		Example: func() job.Job {
			j := &powerJob{power.Default()}
			j.Omega2, j.Power = 0.06, power.Recommended
			return j
		},
	}
}

type powerJob struct{ power.Config }

func (j *powerJob) Fields() []job.Field {
	return []job.Field{
		job.Choice(&j.Test, "test", "the design", power.Tests()...),
		job.OptionalInt(&j.N, "n", "participants in each group; in a crossed design, in all").Step(1, 2, power.MaxN),
		job.OptionalFloat(&j.Power, "power", "chance of finding the effect; 0.8 is the standard").Step(0.01, 0.5, 0.99),
		job.OptionalFloat(&j.D, "d", "effect as a gap in standard deviations (dz if paired)").OneOf("effect").Step(0.05, 0.05, 10),
		job.OptionalFloat(&j.F, "f", "effect as Cohen's f, on the SD within one condition").OneOf("effect").Step(0.01, 0.01, 5),
		job.OptionalFloat(&j.Omega2, "omega2", "effect as a share of variance: .01 small, .06 medium, .15 large").OneOf("effect").Step(0.01, 0.01, 0.95),
		job.Float(&j.Alpha, "alpha", "chance of a false positive that you accept").Step(0.01, 0.01, 0.25),
		job.Int(&j.Tails, "tails", "2 tests for an effect either way, 1 for a positive one only").Step(1, 1, 2).When(j.Test.Directional()),
		job.OptionalInt(&j.Groups, "groups", "number of separate groups").Step(1, 2, power.MaxConditions).When(j.Test == power.OneWay),
		job.Int(&j.Measurements, "measurements", "conditions that each participant is measured in").Step(1, 2, power.MaxConditions).When(j.Test == power.Repeated),
		job.Float(&j.Rho, "rho", "correlation between one participant's measurements in a crossed design").Step(0.05, 0, 0.95),
		job.Float(&j.Epsilon, "epsilon", "sphericity: 1 if all conditions' differences vary alike").Step(0.05, 0.05, 1).When(j.Test == power.Repeated),
	}
}

func (j *powerJob) Run(context.Context, *job.Files, func(job.Result)) (job.Result, error) {
	plan, err := power.Solve(j.Config)
	return PowerResult{plan}, err
}
