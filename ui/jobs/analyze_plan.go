package jobs

import (
	"context"
	"math"

	"github.com/umeval/umeval/engine/power"
	"github.com/umeval/umeval/ui/job"
)

// analyzePlan returns the plan of the study's [power], if it states an effect.
// That section reports its own faults, so they only mean that there is no plan.
func analyzePlan(ctx context.Context, in *job.Files) *power.Plan {
	setup, found := in.Sibling("power")
	if !found || setup.IsExample {
		return nil
	}
	planner := setup.Job.(*powerJob)
	settings, _, err := planner.settings(ctx, in)
	if err != nil || planner.simulates() || !settings.HasEffect() {
		return nil
	}
	plan, err := power.Solve(settings.Config)
	if err != nil || plan.Effect.F == 0 || math.IsNaN(plan.Effect.F) {
		return nil
	}
	return &plan
}
