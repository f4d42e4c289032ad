package run

import (
	"math"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
)

// twoModels returns a world with the reviewers a and weak, which is blind to sql. More
// adds further ones.
func twoModels(t *testing.T, fixtures int, more string) *world {
	w := newWorld(t, fixtures)
	w.write("weak.md", "leak\n")
	settings := "{model: openai/m, price: {call: 0.01}, base_url: '" + w.url + "', prompt: "
	w.write(config.FileName, "reviewers:\n  a: "+settings+"prompt.md}\n  weak: "+settings+"weak.md}\n"+more)
	return w
}

func (w *world) compare(a, b string, o Options, want report.Verdict, words ...string) *report.Report {
	w.t.Helper()
	r, err := Compare(w.t.Context(), w.open(), a, b, o)
	return w.expect(r, err, want, words...)
}

func TestMargin(t *testing.T) {
	w := twoModels(t, 20, "")
	e, err := DryRunCompare(t.Context(), w.open(), "a", "weak", Options{Margin: 0.05})
	if err != nil || e.Calls != 120 || e.MostCalls != 800 || math.Abs(*e.Cost-1.2) > 1e-9 || w.spent("m") > 0 {
		t.Errorf("the estimate is %+v, %v", e, err)
	}
	capped := Options{Margin: 0.05, Spending: Spending{Limits: call.Limits{Calls: new(30)}}}
	w.compare("a", "a", capped, report.Inconclusive, "undecided", "budget")
	w.compare("a", "a", Options{Margin: 0.05}, report.Pass, "B is no worse than A by 5 points", "for others like them")
	r := w.compare("a", "weak", Options{Margin: 0.05}, report.Fail, "worse than A by more than 5 points",
		"B lost in sql (-100)")
	w.compare("a", "weak", Options{Margin: 0.7}, report.Pass)
	w.compare("a", "weak", Options{}, report.Measured, "B's recall is 50 points lower than A's on these 20 fixtures")

	w.compare(r.Other.Log, r.Log, Options{Margin: 0.05}, report.Fail)
}

func TestOneFixtureSaysNothingOfOthers(t *testing.T) {
	twoModels(t, 1, "").compare("a", "a", Options{Margin: 0.05}, report.Inconclusive, "too few to tell anything of others")
}

func TestAnOutageOfBothSidesIsNoPassAndIsNotKept(t *testing.T) {
	w := twoModels(t, 20, "")
	w.behave(always(""))
	w.compare("a", "weak", Options{Margin: 0.2}, report.Inconclusive, "invalid")
	w.behave(nil)
	w.compare("a", "weak", Options{Margin: 0.2}, report.Fail)
}

func TestARecordedSideDoesNotCapTheOther(t *testing.T) {
	w := twoModels(t, 6, "  kept: {recorded: answers}\n")
	for _, name := range []string{"sql0", "leak1", "sql2", "leak3", "sql4", "leak5"} {
		w.write("answers/"+name+"/1.json", finding("a sql leak"))
	}
	o := Options{Margin: 0.01}
	e, err := DryRunCompare(t.Context(), w.open(), "kept", "a", o)
	w.check(err)
	r := w.compare("kept", "a", o, report.Inconclusive, "undecided")
	if r.Calls.Made != 6*20 || e.MostCalls != 6+6*20 {
		t.Errorf("B took %+v, and the estimate was %d at most", r.Calls, e.MostCalls)
	}
}

func TestAMarginNeedsADefect(t *testing.T) {
	w := twoModels(t, 0, "")
	w.fixture("clean", "title: clean")
	w.fixture("sql", "draft: true\nmust_flag: [{keywords: sql}]")
	w.compare("a", "weak", Options{Margin: 0.05}, report.Inconclusive, "no defect has answers on both sides")
}

func TestAMarginReplaysNoSideWithoutTheOther(t *testing.T) {
	w := twoModels(t, 20, "")
	o := Options{Margin: 0.2}
	w.behave(always(clean))
	w.compare("a", "a", o, report.Pass)
	w.behave(nil)
	w.compare("a", "weak", o, report.Fail)
	if r := w.compare("a", "weak", o, report.Fail); r.Calls.Made+r.Other.Calls.Made > 0 {
		t.Errorf("comparing again took %+v and %+v", r.Other.Calls, r.Calls)
	}
}

func TestAMarginIsNotPassedOnTheAnswersThatSurviveErrors(t *testing.T) {
	w := twoModels(t, 20, "  b: {model: openai/b, prompt: prompt.md, base_url: '${SERVER}'}\n")
	w.editSettings("${SERVER}", w.url)
	var tries atomic.Int32
	w.behave(func(model, user string, _ int) (int, string) {
		if model == "b" && strings.Contains(user, "+sql0") && tries.Add(1)%3 != 1 {
			return http.StatusBadRequest, "It crashed"
		}
		return 0, ""
	})
	for range 2 {
		w.compare("a", "b", Options{Margin: 0.2}, report.Inconclusive, "no answer in most trials of sql0")
	}
}
