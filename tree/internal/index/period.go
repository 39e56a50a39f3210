package index

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A period is a time that a question names. The zero value is none.
type period struct {
	start, end time.Time
	yearly     bool // whether no year is named, so that any will do
}

// nearness is 1 for a time in the period, and fades around it: slowly after
// it, since people tell of things once they have happened.
func (p period) nearness(t time.Time) float64 {
	const before, after = 24 * time.Hour, 7 * 24 * time.Hour
	if p.yearly {
		years := int(math.Round(t.Sub(p.start).Hours() / 24 / 365.25))
		p.start, p.end = p.start.AddDate(years, 0, 0), p.end.AddDate(years, 0, 0)
	}
	switch {
	case t.Before(p.start):
		return math.Exp(float64(t.Sub(p.start)) / float64(before))
	case t.Before(p.end):
		return 1
	}
	return math.Exp(float64(p.end.Sub(t))/float64(after)) * 0.8
}

// periodIn returns the first date that text names, in English or as 2026-03-14, and its words.
func periodIn(text string, now time.Time) (period, string) {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	padded := slices.Concat([]string{""}, words, make([]string, 4))
	for i := range words {
		for _, read := range []func(string, []string, time.Time) (period, int){calendarDate, relativeDate} {
			if p, size := read(padded[i], padded[i+1:], today); size > 0 {
				return p, strings.Join(words[i:i+size], " ")
			}
		}
	}
	return period{}, ""
}

// calendarDate reads "14 March 2026", "March 14th" or "in March" at the start of words, and returns how many it took.
func calendarDate(before string, words []string, today time.Time) (period, int) {
	if len(words[0]) == len(time.DateOnly) {
		if day, err := time.ParseInLocation(time.DateOnly, words[0], today.Location()); err == nil {
			return period{start: day, end: day.AddDate(0, 0, 1)}, 1
		}
	}
	day, size := dayOf(words[0]), 0
	if day > 0 {
		if size++; words[size] == "of" {
			size++
		}
	}
	month := monthOf(words[size])
	if size++; month == 0 {
		return period{}, 0
	}
	if day == 0 && dayOf(words[size]) > 0 {
		day, size = dayOf(words[size]), size+1
	}
	p := period{}
	year, err := strconv.Atoi(words[size])
	if p.yearly = err != nil || year < 1970 || year > 2200; !p.yearly {
		size++
	} else if year = today.Year(); day == 0 && before != "in" && before != "during" && before != "last" { // "may" is a verb too
		return period{}, 0
	}
	p.start = time.Date(year, month, max(day, 1), 0, 0, 0, 0, today.Location())
	if p.end = p.start.AddDate(0, 0, 1); day == 0 {
		p.end = p.start.AddDate(0, 1, 0)
	}
	return p, size
}

func dayOf(word string) int {
	if word == "" || word[0] > '9' {
		return 0
	}
	if day, err := strconv.Atoi(strings.TrimRight(word, "stndrh")); err == nil && day > 0 && day <= 31 {
		return day
	}
	return 0
}

func monthOf(word string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); strings.EqualFold(word, name) || strings.EqualFold(word, name[:3]) {
			return month
		}
	}
	return 0
}

// relativeDate is calendarDate for "yesterday", "on Monday", "last week" and "two months ago".
func relativeDate(before string, words []string, today time.Time) (period, int) {
	switch {
	case words[0] == "today":
		return ago(today, 0, "day"), 1
	case words[0] == "yesterday":
		return ago(today, 1, "day"), 1
	case words[0] == "this" || words[0] == "last":
		if p := ago(today, strings.Count(words[0], "last"), words[1]); p != (period{}) {
			return p, 2
		}
	case words[2] == "ago":
		count, err := strconv.Atoi(words[0])
		if err != nil {
			count = max(slices.Index([]string{"", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, words[0]), 1)
		}
		if p := ago(today, count, strings.TrimSuffix(words[1], "s")); p != (period{}) {
			return p, 3
		}
	case before == "on" || before == "last":
		for back := 1; back <= 7; back++ {
			if strings.EqualFold(words[0], today.AddDate(0, 0, -back).Weekday().String()) {
				return ago(today, back, "day"), 1
			}
		}
	}
	return period{}, 0
}

// ago returns the day, week or month that lies so many back.
func ago(today time.Time, count int, unit string) period {
	switch unit {
	case "day", "morning", "afternoon", "night":
		return period{start: today.AddDate(0, 0, -count), end: today.AddDate(0, 0, 1-count)}
	case "week":
		monday := today.AddDate(0, 0, -7*count-(int(today.Weekday())+6)%7)
		return period{start: monday, end: monday.AddDate(0, 0, 7)}
	case "month":
		first := today.AddDate(0, -count, 1-today.Day())
		return period{start: first, end: first.AddDate(0, 1, 0)}
	}
	return period{}
}
