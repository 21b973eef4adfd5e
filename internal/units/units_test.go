package units

import "testing"

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(0), "0 ns"}, {Duration(999), "999 ns"}, {Duration(12_400_000), "12.4 ms"}, {Duration(999_600), "1.00 ms"},
		{Duration(99_960), "100 µs"}, {Duration(3_600e9), "3600 s"}, {Duration(-1500), "-1.50 µs"},
		{Count(999), "999"}, {Count(1234), "1.2k"}, {Count(9_960), "10k"}, {Count(999_600), "1.0M"},
		{Value(1_200_000, "bytes"), "1.20 MB"}, {Value(3, "widgets"), "3 widgets"},
		{Exact(1234567), "1,234,567"}, {Exact(-123456), "-123,456"},
		{Percent(0), "0%"}, {Percent(0.001), "<1%"}, {Percent(Share(5, 4)), "100%"}, {Percent(Share(1, 0)), "0%"},
		{Printable("a\tb\x1b[2J\u202e\u009b"), "a\tb\ufffd[2J\ufffd\ufffd"}, {PrintableLines("a\r\nb\rc"), "a\nb\ufffdc"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
