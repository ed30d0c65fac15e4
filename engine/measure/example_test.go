package measure_test

import (
	"fmt"

	"github.com/umeval/umeval/engine/measure"
)

func Example() {
	measures, _ := measure.Parse("map", "P.1,2", "nDCG@10")
	topic := measure.NewTopic(map[string]int{"a": 2, "b": 0, "c": 1}, measure.DefaultRules())
	list := topic.Judge([]string{"b", "a", "unjudged", "c"})
	for _, m := range measures {
		fmt.Printf("%s %.4f\n", m.Name, m.Score(list))
	}
	// Output:
	// map 0.5000
	// P_1 0.0000
	// P_2 0.5000
	// ndcg_cut_10 0.6433
}
