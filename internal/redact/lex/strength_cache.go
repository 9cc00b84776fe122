package lex

import "secrets-guard/rules"

// A strengthCache memoizes [rules.ClassifyLabel] for recent names, which logs and source code repeat.
type strengthCache [512]struct {
	name     [46]byte
	length   uint8
	strength rules.LabelStrength
}

func (c *strengthCache) Classify(name string) rules.LabelStrength {
	n := len(name)
	if n == 0 || n > len(c[0].name) {
		return rules.ClassifyLabel(name)
	}
	slot := &c[(n*37+int(name[0])*11+int(name[n/2])*53+int(name[n/4])*17+int(name[n*3/4])*101+int(name[n-1]))%len(c)]
	if string(slot.name[:slot.length]) != name {
		slot.length, slot.strength = uint8(copy(slot.name[:], name)), rules.ClassifyLabel(name) //nolint:gosec // at most 46
	}
	return slot.strength
}
