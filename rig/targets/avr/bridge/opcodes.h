// The few kinds of instruction that the bridge tells apart by itself, as flash may change while the chip runs.
// Encodings are from the AVR Instruction Set Manual; analysis/instructions.py has them all.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ERASED = 0xFFFF, OP_CLI = 0x94F8, OP_RETI = 0x9518, OP_SLEEP = 0x9588, OP_WDR = 0x95A8, OP_SPM = 0x95E8 };

static inline bool is_push(uint16_t op) { return (op & 0xFE0F) == 0x920F; }
static inline bool is_std(uint16_t op) { return (op & 0xD200) == 0x8200; }
static inline bool is_st_sts_or_push(uint16_t op) { return (op & 0xFE00) == 0x9200; }
static inline bool is_out(uint16_t op) { return (op & 0xF800) == 0xB800; }
static inline bool is_out_sreg(uint16_t op) { return (op & 0xFE0F) == 0xBE0F; }
static inline bool is_cbi_or_sbi(uint16_t op) { return (op & 0xFD00) == 0x9800; }
static inline bool is_rjmp_back(uint16_t op) { return (op & 0xF800) == 0xC800; }
static inline bool is_branch_back(uint16_t op) { return (op & 0xFA00) == 0xF200; }
static inline bool is_call(uint16_t op) { return (op & 0xFE0E) == 0x940E; }
static inline bool is_rcall(uint16_t op) { return (op & 0xF000) == 0xD000; }
static inline bool is_icall_or_eicall(uint16_t op) { return (op & 0xFFEF) == 0x9509; }
static inline bool is_sbic_or_sbis(uint16_t op) { return (op & 0xFD00) == 0x9900; }
static inline bool is_lds(uint16_t op) { return (op & 0xFE0F) == 0x9000; }
static inline bool is_in(uint16_t op) { return (op & 0xF800) == 0xB000; }
static inline bool is_mov(uint16_t op) { return (op & 0xFC00) == 0x2C00; }
static inline bool is_and(uint16_t op) { return (op & 0xFC00) == 0x2000; }
static inline bool is_andi(uint16_t op) { return (op & 0xF000) == 0x7000; }

static inline int first_register(uint16_t op) { return op >> 4 & 31; }
static inline int second_register(uint16_t op) { return (op >> 5 & 16) | (op & 15); }
static inline uint8_t constant_of(uint16_t op) { return (op >> 4 & 0xF0) | (op & 15); }
static inline bool is_branch(uint16_t op) { return (op & 0xF800) == 0xF000; }
static inline bool is_cpse(uint16_t op) { return (op & 0xFC00) == 0x1000; }
static inline bool is_bit_skip(uint16_t op) { return (op & 0xFD00) == 0x9900 || (op & 0xFC08) == 0xFC00; }
static inline bool is_jmp_or_rjmp(uint16_t op) { return (op & 0xFE0E) == 0x940C || (op & 0xF000) == 0xC000; }
static inline bool is_ijmp_or_eijmp(uint16_t op) { return (op & 0xFFEF) == 0x9409; }
static inline bool is_ret_or_reti(uint16_t op) { return (op & 0xFFEF) == 0x9508; }
static inline bool is_sts(uint16_t op) { return (op & 0xFE0F) == 0x9200; }
static inline bool is_dec(uint16_t op) { return (op & 0xFE0F) == 0x940A; }
static inline bool is_long(uint16_t op) { return is_lds(op) || is_sts(op) || (op & 0xFE0C) == 0x940C; }
static inline bool is_st(uint16_t op) { return is_st_sts_or_push(op) && !is_sts(op) && !is_push(op); }
