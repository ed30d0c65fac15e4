package jobs

import "github.com/umeval/umeval/ui/job"

func metricsJobs() []job.Spec { return []job.Spec{usersSpec(), scoreSpec(), compareSpec()} }
