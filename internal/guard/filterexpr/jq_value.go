package filterexpr

import "slices"

// A jqValue is the set of the parts of sources that a value can contain. Constants, names, counts and booleans contain none.
type jqValue []Output

func (o Output) equals(other Output) bool {
	return o.Source == other.Source && o.Form == other.Form && o.isNotString == other.isNotString && slices.Equal(o.Path, other.Path) &&
		slices.Equal(o.container, other.container) && slices.EqualFunc(o.deleted, other.deleted, slices.Equal)
}

// mapParts returns the parts for which update, which may modify its argument, returns true.
func (value jqValue) mapParts(update func(part *Output) (keep bool)) (updated jqValue) {
	for _, part := range value {
		if update(&part) {
			updated = append(updated, part)
		}
	}
	return updated
}

// transform returns the result of an arbitrary function of value.
func (value jqValue) transform() jqValue {
	return value.mapParts(func(part *Output) bool {
		if part.container, part.isNotString = nil, false; part.Form != NamePrefix {
			part.Form = Transformed
		}
		return true
	})
}

// convertString returns the result of a function that takes a part of a string, in form.
func (value jqValue) convertString(form Form) jqValue {
	return value.mapParts(func(part *Output) bool {
		switch {
		case len(part.container) > 0 || part.Form == Transformed || part.Form == NamePrefix:
			*part = jqValue{*part}.transform()[0]
		case part.Form == Intact || form != NamePrefix:
			part.Form = form
		}
		return true
	})
}

// wrap returns a container that has value at keys.
func (value jqValue) wrap(keys ...string) jqValue {
	return value.mapParts(func(part *Output) bool {
		part.container = Path(keys).extend(part.container...)
		return true
	})
}

// index returns the child of value at key.
func (value jqValue) index(key string) jqValue {
	return value.mapParts(func(part *Output) bool {
		if len(part.container) > 0 {
			overlaps := keysOverlap(part.container[0], key)
			part.container = part.container[1:]
			return overlaps
		}
		if part.Form != Intact {
			return true
		}
		var deleted []Path
		for _, path := range part.deleted {
			if path[0] == AnyKey || path[0] == key && !isElement(key) {
				if len(path) == 1 {
					return false
				}
				deleted = append(deleted, path[1:])
			}
		}
		part.Path, part.deleted, part.isNotString = part.Path.extend(key), deleted, false
		return true
	})
}

// descend returns value and all of its descendants.
func (value jqValue) descend() jqValue {
	return value.mapParts(func(part *Output) bool {
		if len(part.container) > 0 || part.Form != Intact {
			*part = jqValue{*part}.transform()[0]
		} else {
			part.Path, part.deleted, part.isNotString = part.Path.extend(AnyDescendant), nil, false
		}
		return true
	})
}

// remove returns value without the children at path.
func (value jqValue) remove(path Path) jqValue {
	return value.mapParts(func(part *Output) bool {
		rest := path
		for _, key := range part.container {
			if len(rest) == 0 {
				break
			}
			if rest[0] != AnyKey && (rest[0] != key || !IsFieldName(key)) {
				return true
			}
			rest = rest[1:]
		}
		if len(rest) == 0 || part.Form == Intact && slices.Equal(rest, Path{AnyKey}) {
			return false
		}
		if part.Form == Intact && len(part.deleted) < maxSources {
			part.deleted = append(slices.Clip(part.deleted), rest)
		}
		return true
	})
}

// excludeStrings returns value where it is known not to be a string.
func (value jqValue) excludeStrings() jqValue {
	return value.mapParts(func(part *Output) bool {
		part.isNotString = part.isNotString || len(part.container) == 0
		return true
	})
}
