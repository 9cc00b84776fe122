package classify

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/rules"
)

var strengthsByName = map[string]rules.LabelStrength{"none": rules.None, "weak": rules.Weak, "strong": rules.Strong, "password": rules.Password}

var contextsByName = map[string]ValueContext{
	"prose": ContextProse, "expression": ContextExpression, "entry": ContextEntry, "literal": ContextLiteral, "setting": ContextSetting,
	"anywhere": ContextAnywhere, "listing": ContextListing, "example-file": ContextExampleFile,
	"prompt-word": ContextPromptWord, "prompt-token": ContextPromptToken, "prompt-password": ContextPromptPassword, "prompt-near-login": ContextPromptNearLogin,
	"variable": ContextVariable, "secret-file": ContextSecretFile, "inventory": ContextInventory,
}

type sample struct {
	label, value string
	context      ValueContext
}

func (s sample) classify() Result {
	if strength, found := strengthsByName[s.label]; found {
		return Value(s.value, strength, s.context)
	}
	return Variable(s.label, s.value, s.context)
}

// A samplePair is one line of testdata/rules.txt.
type samplePair struct {
	ruleID                string
	matching, nonMatching sample
}

func readSamplePairs(t *testing.T) (pairs []samplePair) {
	t.Helper()
	parseSample := func(labelAndContext, template string) sample {
		label, contextName, _ := strings.Cut(labelAndContext, " ")
		require.Contains(t, contextsByName, contextName)
		return sample{label, fakesecret.Expand(template, "rules"), contextsByName[contextName]}
	}
	data, err := os.ReadFile("testdata/rules.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		fields := strings.Split(line, " | ")
		if len(fields) == 4 {
			fields = slices.Insert(fields, 3, fields[1])
		}
		require.Len(t, fields, 5, line)
		pairs = append(pairs, samplePair{fields[0], parseSample(fields[1], fields[2]), parseSample(fields[3], fields[4])})
	}
	return pairs
}

// collectRules returns every rule that is not a group, by its ID.
func collectRules(t *testing.T) map[string]*rule {
	t.Helper()
	rulesByID := map[string]*rule{}
	lists := append([][]rule{labelledRules, nonASCIIRules, distinctiveRules, variableRules}, contextRules[:]...)
	for i := 0; i < len(lists); i++ {
		for j := range lists[i] {
			r := &lists[i][j]
			if r.group != nil {
				lists = append(lists, r.group)
				continue
			}
			require.NotEmpty(t, r.id)
			require.True(t, rulesByID[r.id] == nil || rulesByID[r.id] == r, "duplicate rule ID %s", r.id)
			rulesByID[r.id] = r
		}
	}
	return rulesByID
}

func TestRulesDecideTheirSamples(t *testing.T) {
	for _, pair := range readSamplePairs(t) {
		t.Run(pair.ruleID, func(t *testing.T) {
			matching, nonMatching := pair.matching.classify(), pair.nonMatching.classify()
			assert.Equal(t, pair.ruleID, matching.RuleID)
			assert.NotEqual(t, matching.Secret, nonMatching.Secret, "rule %s decided the non-matching value", nonMatching.RuleID)
		})
	}
}

func TestSamplesReachEveryRule(t *testing.T) {
	unreached := collectRules(t)
	for _, pair := range readSamplePairs(t) {
		delete(unreached, pair.matching.classify().RuleID)
	}
	assert.Empty(t, slices.Sorted(maps.Keys(unreached)), "no sample in testdata/rules.txt reaches these rules")
}

// A conditional rule is redundant if disabling it changes the classification of none of its samples.
func TestNoRuleIsRedundant(t *testing.T) {
	pairs := readSamplePairs(t)
	for id, r := range collectRules(t) {
		if r.matches == nil && r.anyOf == 0 {
			continue
		}
		t.Run(id, func(t *testing.T) {
			original := r.matches
			t.Cleanup(func() { r.matches = original })
			r.matches = func(candidate) bool { return false }
			changesResult := func(pair samplePair) bool { return pair.ruleID == id && pair.matching.classify().Secret != r.secret }
			assert.True(t, slices.ContainsFunc(pairs, changesResult), "later rules give the same result for its samples")
		})
	}
}
