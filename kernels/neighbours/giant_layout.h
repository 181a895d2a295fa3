// Giants: the few grains that are far larger than all others. Cells wide enough for them would hold thousands of
// grains, and every row of the list would need the room of theirs. So the search by cells leaves them out, and each
// grain tests them directly. A grain lists a giant like any neighbour. A giant lists only giants, and has a bit for
// each other slot.
#pragma once

enum { MOST_GIANTS = 64 };
// Two passes add up the forces on each giant, with so many work-items.
enum { GIANT_SHARES = 1024, GIANT_SUBTOTALS = 32 };

// Words of the array `giants`: the index of each, in rising order, then the slot of each, then the bits of each.
#define GIANT_SLOT(number) (MOST_GIANTS + (number))
#define GIANT_WORDS(count) (((size_t)(count) + 31) / 32)
#define GIANT_BITS(number, count) (2 * (size_t)MOST_GIANTS + (number)*GIANT_WORDS(count))
