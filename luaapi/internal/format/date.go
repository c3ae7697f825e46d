package format

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': "Mon Jan _2 15:04:05 2006",
	'd': "02", 'D': "01/02/06", 'x': "01/02/06", 'e': "_2", 'F': "2006-01-02", 'H': "15", 'I': "03", 'j': "002",
	'm': "01", 'M': "04", 'n': "\n", 'p': "PM", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 't': "\t",
	'T': "15:04:05", 'X': "15:04:05", 'y': "06", 'z': "-0700", 'Z': "MST", '%': "%",
}

// modifiable lists the conversions that the modifiers E and O may precede. In the C locale they change nothing.
var modifiable = map[byte]string{'E': "cCxXyY", 'O': "deHImMSuUVwWy"}

// Date formats t as strftime does in the C locale.
func Date(layout string, t time.Time) (string, error) {
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(layout, "%")
		if out.WriteString(text); !found {
			return out.String(), nil
		}
		layout = rest
		if len(layout) > 1 && strings.Contains(modifiable[layout[0]], layout[1:2]) {
			layout = layout[1:]
		}
		if text = ""; layout != "" {
			text, layout = dateField(layout[0], t), layout[1:]
		}
		if text == "" {
			return "", fmt.Errorf("invalid conversion specifier '%%%s'", rest)
		}
		out.WriteString(text)
	}
}

// dateField returns "" for an unknown conversion.
func dateField(conversion byte, t time.Time) string {
	weekday, day := int(t.Weekday()), t.YearDay()-1
	sinceMonday := (weekday + 6) % 7
	isoYear, isoWeek := t.ISOWeek()
	switch conversion {
	case 'C':
		return fmt.Sprintf("%02d", t.Year()/100)
	case 'g':
		return fmt.Sprintf("%02d", isoYear%100)
	case 'G':
		return strconv.Itoa(isoYear)
	case 'u':
		return strconv.Itoa(sinceMonday + 1)
	case 'U':
		return fmt.Sprintf("%02d", (day+7-weekday)/7)
	case 'V':
		return fmt.Sprintf("%02d", isoWeek)
	case 'w':
		return strconv.Itoa(weekday)
	case 'W':
		return fmt.Sprintf("%02d", (day+7-sinceMonday)/7)
	case 'Y':
		return strconv.Itoa(t.Year())
	}
	return t.Format(dateLayouts[conversion])
}
