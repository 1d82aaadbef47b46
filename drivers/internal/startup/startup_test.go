package startup

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

var errStarting, errRefused = errors.New("starting"), errors.New("refused")

func patience() *Patience {
	return &Patience{Timeout: Usual, Starting: func(err error) bool { return errors.Is(err, errStarting) }}
}

// await connects to a database that fails for so long, and returns how long that took.
func await(ctx context.Context, p *Patience, failure error, lasting time.Duration) (time.Duration, error) {
	began := time.Now()
	_, err := Await(ctx, p, func() (struct{}, error) {
		if time.Since(began) < lasting {
			return struct{}{}, failure
		}
		return struct{}{}, nil
	})
	return time.Since(began), err
}

func TestOneWaitServesAllSessionsUntilOneConnects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := patience()
		took, err := await(t.Context(), p, errStarting, time.Hour)
		require.EqualError(t, err, "the database did not start within 5m0s: starting")
		require.InDelta(t, Usual, took, float64(30*time.Second))

		took, err = await(t.Context(), p, errStarting, time.Hour)
		require.ErrorIs(t, err, errStarting)
		require.Zero(t, took)

		for _, lasting := range []time.Duration{0, 4 * time.Minute, 4 * time.Minute} {
			_, err = await(t.Context(), p, errStarting, lasting)
			require.NoError(t, err)
		}
	})
}

func TestOtherErrorsAndCancellingEndTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		took, err := await(t.Context(), patience(), errRefused, time.Hour)
		require.Equal(t, errRefused, err)
		require.Zero(t, took)

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		took, err = await(ctx, patience(), errStarting, time.Hour)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		require.ErrorIs(t, err, errStarting)
		require.Equal(t, time.Minute, took)
	})
}
