package stats

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"testing"
)

//go:embed testdata/vectors.json
var vectorsJSON []byte

func section[T any](t *testing.T, path ...string) T {
	t.Helper()
	raw := json.RawMessage(vectorsJSON)
	for _, key := range path {
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(raw, &fields); err != nil {
			t.Fatal(err)
		}
		raw = fields[key]
	}
	var value T
	if err := json.Unmarshal(raw, &value); err != nil {
		t.Fatalf("%v: %v", path, err)
	}
	return value
}

func near(t *testing.T, vector any, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9) {
		t.Errorf("got %v, want %v, for %+v", got, want, vector)
	}
}

func nearOrUndefined(t *testing.T, vector any, got, want *float64) {
	t.Helper()
	if (got == nil) != (want == nil) {
		t.Errorf("defined: got %v, for %+v", got != nil, vector)
	} else if got != nil {
		near(t, vector, *got, *want)
	}
}

func ifDefined(value float64, ok bool) *float64 {
	if !ok {
		return nil
	}
	return &value
}

func countsOf(pairs [][2]int) []Count {
	var counts []Count
	for _, pair := range pairs {
		counts = append(counts, Count{pair[0], pair[1]})
	}
	return counts
}

func TestWilsonVectors(t *testing.T) {
	for _, v := range section[[]struct {
		N                                int
		Successes, Confidence, Low, High float64
	}](t, "wilson") {
		got := wilsonAt(v.Successes, v.N, v.Confidence)
		near(t, v, got.Low, v.Low)
		near(t, v, got.High, v.High)
	}
}

func TestRateVectors(t *testing.T) {
	type vector struct {
		Tasks           [][2]int
		Mean, Low, High float64
	}
	loop := section[vector](t, "worked_cases", "loop", "per_episode")
	loop.Tasks = section[[][2]int](t, "worked_cases", "loop", "episodes")
	for _, v := range append(section[[]vector](t, "clustered_interval"), loop,
		section[vector](t, "worked_cases", "judge_30_vs_27", "interval_a"),
		section[vector](t, "worked_cases", "judge_30_vs_27", "interval_b")) {
		got := Rate(append(countsOf(v.Tasks), Count{}))
		near(t, v, got.Value, v.Mean)
		near(t, v, got.Low, v.Low)
		near(t, v, got.High, v.High)
	}
	var pooled Count
	for _, episode := range countsOf(loop.Tasks) {
		pooled = Count{pooled.Passes + episode.Passes, pooled.Trials + episode.Trials}
	}
	near(t, pooled, Rate([]Count{pooled}).Value, section[float64](t, "worked_cases", "loop", "pooled_per_turn"))
}

func TestMcNemarVectors(t *testing.T) {
	type vector struct {
		OnlyA int `json:"only_a"`
		OnlyB int `json:"only_b"`
		P     float64
	}
	pass, fail := []Count{{1, 1}}, []Count{{0, 1}}
	for _, v := range append(section[[]vector](t, "mcnemar"),
		section[vector](t, "worked_cases", "judge_30_vs_27", "mcnemar_ignoring_clusters")) {
		a := append(slices.Repeat(pass, v.OnlyA), slices.Repeat(fail, v.OnlyB)...)
		b := append(slices.Repeat(fail, v.OnlyA), slices.Repeat(pass, v.OnlyB)...)
		got := Compare(a, b)
		near(t, v, got.P, v.P)
		near(t, v, float64(got.AWins), float64(v.OnlyA))
	}
}

func TestSignFlipVectors(t *testing.T) {
	type vector struct {
		A, B       [][2]int
		Difference float64 `json:"mean_difference"`
		Differing  float64 `json:"differing_tasks"`
		P          float64
	}
	for _, v := range append(section[[]vector](t, "sign_flip"),
		section[vector](t, "worked_cases", "judge_30_vs_27", "three_dialogues_differ"),
		section[vector](t, "worked_cases", "judge_30_vs_27", "two_dialogues_differ")) {
		got := Compare(countsOf(v.A), countsOf(v.B))
		near(t, v, got.P, v.P)
		near(t, v, got.Difference, v.Difference)
		near(t, v, float64(got.AWins+got.BWins), v.Differing)
	}
}

func TestHolmVectors(t *testing.T) {
	for _, v := range section[[]struct{ P, Adjusted []float64 }](t, "holm") {
		got := Holm(v.P)
		for i, want := range v.Adjusted {
			near(t, v, got[i], want)
		}
	}
}

func TestTasksNeededVectors(t *testing.T) {
	for _, v := range section[[]struct {
		Difference, Discordance, Power, Tasks float64
		Achieved                              float64 `json:"achieved_power"`
		Normal                                float64 `json:"normal_approximation"`
	}](t, "tasks_needed") {
		got, _ := TasksNeeded(v.Difference, v.Discordance)
		if v.Power != wantedPower {
			got = tasksForPower(v.Difference, v.Discordance, v.Power)
		}
		near(t, v, float64(got), v.Tasks)
		near(t, v, newPowerCurve(v.Difference, v.Discordance).power(got), v.Achieved)
		near(t, v, math.Ceil(normalTasks(v.Difference, v.Discordance, v.Power)), v.Normal)
	}
}

func TestPassKVectors(t *testing.T) {
	type vector struct {
		Tasks   [][2]int
		N, C, K int
		All     *float64 `json:"pass_hat_k"`
		Any     *float64 `json:"pass_at_k"`
	}
	for _, v := range append(section[[]vector](t, "pass_k"), section[[]vector](t, "pass_k_suite")...) {
		tasks := append(countsOf(v.Tasks), Count{v.C, v.N})
		nearOrUndefined(t, v, ifDefined(PassHatK(tasks, v.K)), v.All)
		nearOrUndefined(t, v, ifDefined(PassAtK(tasks, v.K)), v.Any)
	}
}

func TestAgreementVectors(t *testing.T) {
	type vector struct {
		Table      [][]int
		Agreement  float64
		Interval   Estimate `json:"agreement_interval"`
		Kappa, AC1 *float64
	}
	for _, v := range append(section[[]vector](t, "agreement"), section[[]vector](t, "worked_cases", "agreement_43_of_45")...) {
		got := agreeOnLabels(v.Table)
		if len(v.Table) == 2 {
			got = Agree([2][2]int{[2]int(v.Table[0]), [2]int(v.Table[1])})
		}
		near(t, v, got.Share.Value, v.Agreement)
		near(t, v, got.Share.Low, v.Interval.Low)
		near(t, v, got.Share.High, v.Interval.High)
		nearOrUndefined(t, v, got.Kappa, v.Kappa)
		nearOrUndefined(t, v, got.AC1, v.AC1)
	}
}

func TestAlphaVectors(t *testing.T) {
	for _, v := range section[[]struct {
		Items [][]any
		Alpha *float64
	}](t, "krippendorff_alpha") {
		labels := slices.Concat(v.Items...)
		items := make([][]int, len(v.Items))
		for i, verdicts := range v.Items {
			for _, verdict := range verdicts {
				if verdict != nil {
					items[i] = append(items[i], slices.Index(labels, verdict))
				}
			}
		}
		nearOrUndefined(t, v, Alpha(items), v.Alpha)
	}
}

func TestPercentileVectors(t *testing.T) {
	for _, v := range section[[]struct {
		Values   []float64
		P50, P95 float64
	}](t, "percentiles") {
		slices.Sort(v.Values)
		near(t, v, Percentile(v.Values, 0.5), v.P50)
		near(t, v, Percentile(v.Values, 0.95), v.P95)
	}
}
