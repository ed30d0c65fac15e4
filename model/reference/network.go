package reference

import (
	"encoding/json"
	"testing"

	"github.com/umeval/umeval/model/network"
	"github.com/umeval/umeval/model/table"
)

// Network reads a network under shared/data/bn.
func Network(t testing.TB, name string) *network.Network {
	t.Helper()
	n, err := network.Read(Text(t, "bn/"+name), name)
	Must(t, err)
	return n
}

// Cases reads a network's cases from a table under shared/data/bn.
func Cases(t testing.TB, n *network.Network, name string) []network.Case {
	t.Helper()
	data, err := n.ReadData(Table(t, "bn/"+name), nil)
	Must(t, err)
	return data.Cases
}

// NetworkAnswers decodes shared/data/bn/expected.json into a struct of the parts that a test needs.
func NetworkAnswers[T any](t testing.TB) (answers T) {
	t.Helper()
	Must(t, json.NewDecoder(Text(t, "bn/expected.json")).Decode(&answers))
	return answers
}

// Sketched returns the network of some arcs over a table, and the users in its column "user".
func Sketched(t testing.TB, rows *table.Table, arcs ...string) (*network.Network, []network.User) {
	t.Helper()
	named, err := network.ParseArcs(arcs)
	Must(t, err)
	n, data, err := network.Sketch{Arcs: named}.Build(rows)
	Must(t, err)
	user, err := rows.PickOptional("", "user")
	Must(t, err)
	users, err := data.Users(user, table.Column{})
	Must(t, err)
	return n, users
}
