//go:build integration

package browser_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var screenshots = flag.String("screenshots", "", "write screenshots to this `folder`, given as an absolute path")

// TestScreenshots makes pictures to look at after a change to the page. Its
// report.png is the one in docs.
func TestScreenshots(t *testing.T) {
	if *screenshots == "" {
		t.Skip("no -screenshots folder")
	}
	s := newStory(t, "all", time.Second)
	b := newTab(t, startChromium)
	const fixturePage = "fail.html#fixture=" + regressed + "&trial=2"
	for _, shot := range []struct {
		name, page, scheme string
		width              int
	}{
		{"overview", "fail.html", "light", 1280},
		{"fixture", fixturePage, "dark", 1280},
		{"compare", "compare.html", "dark", 1280},
		{"baseline", "baseline.html", "light", 900},
		{"phone", "pass.html", "light", 390},
		{"phone-fixture", fixturePage, "light", 390},
	} {
		b.check(b.driver.(*chromium).prefer(shot.scheme))
		b.resize(shot.width, 1400)
		b.open(s.path(shot.page))
		b.save(shot.name, b.picture())
	}

	// Four bands: the verdict, the edit, recall with the grid, and a fixture at its defect.
	const width, margin, fixtureBand = 1200, 6, 470
	edge := func(selector, side string) int {
		return eval[int](b, "Math.round(document.querySelector('"+selector+"').getBoundingClientRect()."+side+")")
	}
	bands, height := image.NewRGBA(image.Rect(0, 0, width, 2000)), 0
	add := func(top, bottom int) {
		draw.Draw(bands, image.Rect(0, height, width, height+bottom-top), b.picture(), image.Pt(0, top), draw.Src)
		height += bottom - top
	}
	b.resize(width, 1400)
	b.open(s.path("fail.html"))
	add(0, edge("#verdict", "bottom")+margin)
	add(edge("#edits", "top")-margin, edge("#edits", "bottom")+margin)
	add(edge("#grid", "top")-margin, edge("#grid", "bottom")+margin)
	b.resize(width, 600)
	b.open(s.path(fixturePage))
	eval[bool](b, fmt.Sprintf("scrollBy(0, %d), true", edge(".expected", "top")-edge(".pickers", "height")-60))
	add(0, fixtureBand)
	b.save("report", bands.SubImage(image.Rect(0, 0, width, height)))
}

func (b *tab) save(name string, picture image.Image) {
	b.t.Helper()
	var data bytes.Buffer
	b.check((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&data, picture))
	b.check(os.WriteFile(filepath.Join(*screenshots, name+".png"), data.Bytes(), 0o666))
}

// keep saves a picture of the tab under the name of its test, if pictures are wanted.
func (b *tab) keep() {
	if *screenshots != "" {
		b.save(strings.ReplaceAll(b.t.Name(), "/", "-"), b.picture())
	}
}

func (b *tab) picture() image.Image {
	b.t.Helper()
	data, err := b.driver.screenshot()
	if err != nil {
		b.t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		b.t.Fatal(err)
	}
	return picture
}
