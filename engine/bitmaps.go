package engine

import (
	"errors"
	"math/big"
	"strconv"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/extract"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/plans"
)

// sendBitmaps makes a feed of the blocks of an integer column in another database.
func (s *session) sendBitmaps(feed string, r remoteRelation, keys layout.Input, key plans.Column) layout.Input {
	runs := s.remoteQueries(r, extract.RunsQuery(r.target.Speller, keys, key))
	s.feeds[feed] = func(emit func(drivers.Row) error) error {
		if r.target.Memory != nil {
			if err := r.exec(s.ctx, r.target.Memory(strconv.Itoa(max(1, s.run.Parallel)))); err != nil {
				return r.mark(err)
			}
		}
		return runs(func(run drivers.Row) error { return eachBlock(run, emit) })
	}
	return extract.BitmapInput(s.target.Speller, feed, key.Type)
}

var blockSize = big.NewInt(extract.BlockSize)

// eachBlock turns a row of extract.RunsQuery into its blocks.
func eachBlock(run drivers.Row, emit func(drivers.Row) error) error {
	block, ok := new(big.Int).SetString(run[0].String, 10)
	blocks, err := strconv.Atoi(run[1].String)
	if !ok || err != nil {
		return errors.New("the other database has sent a block of keys that is no whole number")
	}
	row := drivers.Row{{Valid: true}, run[2]}
	for range blocks {
		row[0].String = block.String()
		if err := emit(row); err != nil {
			return err
		}
		block.Add(block, blockSize)
	}
	return nil
}
