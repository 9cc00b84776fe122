package classify

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

func TestIsDefaultPassword(t *testing.T) {
	for value, expected := range map[string]bool{
		"postgres": true, "changeme": true, "password123": true, "mysecretpassword": true, "Admin1": true, "test_pass": true, "654321": true, "0000": true,
		"my": false, "supernew": false, "password2031": false, "Admin@123": false, "482913": false, "testarossa": false, "rootbeer123": false,
	} {
		t.Run(value, func(t *testing.T) { assert.Equal(t, expected, IsDefaultPassword(value)) })
	}
}

func TestMayBeGeneratedRejectsHumanChosenValues(t *testing.T) {
	for _, value := range []string{"wrongpassword", "newpassword101", "johndoe", "Bruk minst 8 tegn", "Summer2031!", "correct horse battery staple", "123456678", "dGVzdDpwYXNzd29yZA=="} {
		t.Run(value, func(t *testing.T) { assert.False(t, MayBeGenerated(value)) })
	}
}

func TestMayBeGeneratedAcceptsRandomValues(t *testing.T) {
	const sampleCount, lower, digits = 2000, "abcdefghijklmnopqrstuvwxyz", "0123456789"
	alphabets := map[string]string{
		"alphanumeric": fakesecret.Alnum, "hex": fakesecret.Hex, "symbols": fakesecret.Alnum + "!@#$%^&*", "base36": lower + digits, "base64": fakesecret.Alnum + "+/",
	}
	for name, alphabet := range alphabets {
		for length, maxMissRate := range map[int]float64{8: 0.2, 12: 0.01, 16: 0.002, 24: 0.001} {
			t.Run(name+"/"+strconv.Itoa(length), func(t *testing.T) {
				missCount := 0
				for seed := range sampleCount {
					missCount += int(Bit(!MayBeGenerated(fakesecret.Text(alphabet, length, strconv.Itoa(seed)))))
				}
				t.Log(missCount, "misses")
				assert.LessOrEqual(t, float64(missCount)/sampleCount, maxMissRate)
			})
		}
	}
}
