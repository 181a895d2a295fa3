// The log that guard.h writes and sim/user/runtime/guard_log.cpp reads. These are macros with a prefix, as they stand
// in front of a user's text.
#pragma once

// Words of the log. The host starts the first three at their highest value.
#define NSG_FIRST_LAUNCH 0 // the earliest launch with a fault
#define NSG_LOWEST_ITEM 1  // the lowest work-item that has reported
#define NSG_LOWEST_STUCK 2 // the lowest work-item that has run out of iterations
#define NSG_REPORT_COUNT 3
#define NSG_REPORTS 4
#define NSG_MOST_REPORTS 1022
#define NSG_PRINT_START 4092 // the word at which the room for printf begins; 0 if there is none
#define NSG_PRINT_USED 4093
#define NSG_PRINT_LOST 4094 // calls for which it had no room
#define NSG_HARMLESS 4096   // where stray accesses through untraced pointers go
#define NSG_ITEM_BITS 8192  // one bit for each work-item that overran something

// Words of one report.
#define NSG_REPORT_ITEM 0
#define NSG_REPORT_CULPRIT 1
#define NSG_REPORT_OFFSET 2 // its low half, then its high half
#define NSG_REPORT_WORDS 4

// The room for printf. Each call takes a header, and then the bytes of each argument, padded to whole words.
#define NSG_PRINT_ROOM (1 << 20)
#define NSG_PRINT_CALL 0 // its number in the source, from 1
#define NSG_PRINT_LAUNCH 1
#define NSG_PRINT_ITEM 2
#define NSG_PRINT_HEADER 3

// A culprit is a site and a region. Region 0 is memory outside all buffers.
#define NSG_REGION_BITS 12
#define NSG_CULPRIT(site, region) ((site) << NSG_REGION_BITS | (region))
// With one of these bits, the report's offset counts elements and not bytes.
#define NSG_BY_INT 0x80000000u
#define NSG_BY_UINT 0x40000000u
#define NSG_BY_INDEX (NSG_BY_INT | NSG_BY_UINT)
#define NSG_ENDLESS 0xfffu
#define NSG_ASSERTION 0xffeu     // one of CUDA's has failed
#define NSG_GAVE_WAY 0xffffffffu // it stopped because a lower work-item is stuck, and has nothing to report
