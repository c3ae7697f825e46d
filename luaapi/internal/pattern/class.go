package pattern

// cutClass splits off the first class of p: a character, an escape or a set.
func (m *Matcher) cutClass(p string) (class, rest string) {
	switch {
	case p == "%":
		m.fail("malformed pattern (ends with '%')")
		return "", ""
	case p[0] == '%':
		return p[:2], p[2:]
	case p[0] != '[':
		return p[:1], p[1:]
	}
	first := 1
	if len(p) > 1 && p[1] == '^' {
		first = 2
	}
	for i := first; i < len(p); i++ {
		if p[i] == '%' {
			i++
		} else if p[i] == ']' && i > first {
			m.work(i / 4)
			return p[:i+1], p[i+1:]
		}
	}
	m.fail("malformed pattern (missing ']')")
	return "", ""
}

func contains(class string, c byte) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return escapeContains(class[1], c)
	case '[':
		if class[1] == '^' {
			return !setContains(class[2:], c)
		}
		return setContains(class[1:], c)
	}
	return class[0] == c
}

// setContains takes the members of a set with its closing bracket.
func setContains(set string, c byte) (found bool) {
	for len(set) > 1 && !found {
		switch {
		case set[0] == '%':
			found, set = escapeContains(set[1], c), set[2:]
		case len(set) > 3 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
	}
	return found
}

// escapeContains reports whether c is in the class written % and name, in the C locale.
func escapeContains(name, c byte) (in bool) {
	const lowerCase = 0x20
	letter, digit, visible := 'a' <= c|lowerCase && c|lowerCase <= 'z', '0' <= c && c <= '9', '!' <= c && c <= '~'
	switch name | lowerCase {
	case 'a':
		in = letter
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = digit
	case 'g':
		in = visible
	case 'l':
		in = letter && c >= 'a'
	case 'p':
		in = visible && !letter && !digit
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = letter && c < 'a'
	case 'w':
		in = letter || digit
	case 'x':
		in = digit || letter && c|lowerCase <= 'f'
	case 'z':
		in = c == 0
	default:
		return name == c
	}
	return in == (name&lowerCase != 0)
}
