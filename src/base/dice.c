#include "base/dice.h"

#include "base/check.h"
#include "base/memory.h"

#include <endian.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { ROLLS_AT_ONCE = 128 };

struct dice {
    EVP_CIPHER_CTX *cipher;
    size_t next;
    uint64_t rolls[ROLLS_AT_ONCE];
};

struct dice *dice_new(const uint8_t *seed)
{
    uint8_t drawn[DICE_SEED_BYTES];
    if (seed == NULL) {
        CHECK(getentropy(drawn, sizeof drawn) == 0);
        seed = drawn;
    }
    static const uint8_t first_counter[16] = {0};
    struct dice *dice = memory_new(sizeof *dice);
    dice->next = ROLLS_AT_ONCE;
    dice->cipher = EVP_CIPHER_CTX_new();
    CHECK(dice->cipher != NULL);
    CHECK(EVP_EncryptInit_ex(dice->cipher, EVP_aes_256_ctr(), NULL, seed, first_counter) == 1);
    return dice;
}

void dice_free(struct dice *dice)
{
    EVP_CIPHER_CTX_free(dice->cipher);
    free(dice);
}

uint64_t dice_roll(struct dice *dice)
{
    if (dice->next == ROLLS_AT_ONCE) {
        uint8_t *bytes = memset(dice->rolls, 0, sizeof dice->rolls);
        int written = 0;
        CHECK(EVP_EncryptUpdate(dice->cipher, bytes, &written, bytes, sizeof dice->rolls) == 1);
        dice->next = 0;
    }
    return le64toh(dice->rolls[dice->next++]);
}

void dice_fill(struct dice *dice, char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)dice_roll(dice);
}
