package filterexpr

import "strings"

// A sedCommand is one command of a script, with its address.
type sedCommand struct {
	address      sedAddress
	name         byte
	substitution substitution // for s
	prints       bool         // the p flag of s
	block        []sedCommand // for {
}

// A sedAddress selects lines. The zero value selects all of them.
type sedAddress struct {
	pattern *pattern // set if the address is exactly one recognized regular expression
	opaque  bool     // a line number, a range or an unrecognized expression
	negated bool

	first, last sedBound
	isRange     bool
}

func (a sedAddress) isEmpty() bool { return a == sedAddress{} }

// excludesNames reports whether a is negated and leaves out more than comments and blank lines.
func (a sedAddress) excludesNames() bool {
	return a.negated && (a.pattern == nil || !consumesOnly(a.pattern.root, blanks+"#;["))
}

// selectsLine reports whether a selects line, if the text of line determines that.
func (a sedAddress) selectsLine(line string) (isKnown, isSelected bool) {
	return !a.opaque, (a.pattern == nil || a.pattern.compile().MatchString(line)) != a.negated
}

type sedParser struct {
	rest          string
	dialect       Dialect
	skipsPatterns bool // record the patterns without parsing them
	failed        bool
	patterns      []string
	files         []string // the operands of r and R
}

// parseCommands parses up to the end of the script or, if depth is positive, the closing brace.
func (p *sedParser) parseCommands(depth int) (commands []sedCommand) {
	for !p.failed {
		p.skipChars(blanks + ";")
		switch {
		case p.rest == "":
			p.failed = depth > 0
			return commands
		case depth > 0 && p.accept("}"):
			return commands
		case p.accept("#"):
			p.readUntil("\n")
		default:
			commands = append(commands, p.parseCommand(depth))
		}
	}
	return commands
}

func (p *sedParser) parseCommand(depth int) (command sedCommand) {
	if p.dialect != Perl {
		command.address = p.parseAddresses()
	}
	if p.rest == "" || depth > maxDepth || p.dialect == Perl && p.rest[0] != 's' {
		p.failed = true
		return command
	}
	command.name, p.rest = p.rest[0], p.rest[1:]
	switch command.name {
	case '{':
		command.block = p.parseCommands(depth + 1)
		return command
	case 's':
		if p.parseSubstitution(&command); p.dialect == Perl {
			command.address = p.parseModifier()
		}
	case 'y':
		delimiter := p.readDelimiter()
		p.readDelimited(delimiter, false)
		p.readDelimited(delimiter, false)
	case 'a', 'i', 'c':
		for strings.HasSuffix(p.readUntil("\n"), `\`) && p.accept("\n") {
			continue
		}
	case 'r', 'R':
		p.files = append(p.files, strings.TrimSpace(p.readUntil("\n")))
	case 'w', 'W', 'e':
		p.readUntil("\n")
	case 'b', 't', 'T', ':':
		if strings.TrimSpace(p.readUntil(";\n}")) != "" {
			command.name = ':' // a jump to a label is not followed
		}
	case 'q', 'Q', 'l':
		p.skipChars(" 0123456789")
	}
	p.skipChars(" \t")
	if p.rest != "" && strings.IndexByte(";\n}#", p.rest[0]) < 0 {
		p.failed = true
	}
	return command
}

func (p *sedParser) parseAddresses() sedAddress {
	address := p.parseAddress()
	if p.accept(",") {
		address = sedAddress{opaque: true, first: address.first, last: p.parseAddress().first, isRange: true}
	}
	address.negated = p.accept("!")
	p.skipChars(" \t")
	return address
}

// parseModifier parses the `if /pattern/` or `unless /pattern/` after a Perl statement.
func (p *sedParser) parseModifier() (address sedAddress) {
	p.skipChars(" \t")
	if negated := p.accept("unless"); negated || p.accept("if") {
		address = p.parseAddress()
		address.negated = negated
	}
	return address
}

func (p *sedParser) parseAddress() (address sedAddress) {
	p.skipChars(" \t")
	if strings.HasPrefix(p.rest, "/") || p.accept(`\`) {
		source := p.readDelimited(p.readDelimiter(), true)
		address.pattern = p.parsePattern(source, p.skipChars("IM"))
		address.opaque, address.first.pattern = address.pattern == nil, address.pattern
	} else {
		address.first.number = p.skipChars("0123456789$~+")
		address.opaque = address.first.number != ""
	}
	p.skipChars(" \t")
	return address
}

func (p *sedParser) parseSubstitution(command *sedCommand) {
	delimiter := p.readDelimiter()
	isBracketed := p.dialect == Perl && delimiter == '{'
	if isBracketed {
		delimiter = '}'
	}
	source := p.readDelimited(delimiter, true)
	if isBracketed && !p.accept("{") {
		p.failed = true
	}
	replacement := p.readDelimited(delimiter, false)
	flags := p.skipChars("gpiImMe0123456789")
	command.prints = strings.Contains(flags, "p") && p.dialect != Perl
	command.substitution = substitution{p.parsePattern(source, flags), replacement, p.dialect, strings.Contains(flags, "g")}
	if p.accept("w") {
		p.readUntil("\n")
		command.name = 'w'
	} else if strings.Contains(flags, "e") || p.dialect == Perl && strings.Contains(replacement, "@{") {
		command.name = 'e'
	}
}

// parsePattern returns nil if flags select multi-line mode or one occurrence by its number.
func (p *sedParser) parsePattern(source, flags string) *pattern {
	p.patterns = append(p.patterns, source)
	if p.skipsPatterns || strings.Trim(flags, "gpiI") != "" {
		return nil
	}
	parsed := parsePattern(source, p.dialect)
	if parsed != nil && strings.ContainsAny(flags, "iI") {
		parsed.source = "(?i)" + parsed.source
	}
	return parsed
}

func (p *sedParser) readDelimiter() (delimiter byte) {
	if p.rest != "" {
		delimiter, p.rest = p.rest[0], p.rest[1:]
	}
	return delimiter
}

// readDelimited consumes text and the unescaped delimiter that ends it. In the pattern of a sed command,
// a delimiter inside a bracket expression is literal.
func (p *sedParser) readDelimited(delimiter byte, isPattern bool) (text string) {
	for i := 0; i < len(p.rest); i++ {
		switch char := p.rest[i]; {
		case char == delimiter:
			text, p.rest = p.rest[:i], p.rest[i+1:]
			return text
		case char == '\\':
			i++
		case char == '[' && isPattern && p.dialect != Perl:
			i += measureBracket(p.rest[i:]) - 1
		}
	}
	p.failed, p.rest = true, ""
	return ""
}

func (p *sedParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *sedParser) skipChars(chars string) string {
	before := p.rest
	p.rest = strings.TrimLeft(before, chars)
	return before[:len(before)-len(p.rest)]
}

func (p *sedParser) readUntil(chars string) (text string) {
	end := strings.IndexAny(p.rest, chars)
	if end < 0 {
		end = len(p.rest)
	}
	text, p.rest = p.rest[:end], p.rest[end:]
	return text
}
