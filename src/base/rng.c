#include "base/rng.h"

#include "base/check.h"
#include "base/memory.h"

#include <endian.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { ROLLS_AT_ONCE = 128 };

struct rng {
    EVP_CIPHER_CTX *cipher;
    size_t next;
    uint64_t rolls[ROLLS_AT_ONCE];
};

struct rng *rng_new(const uint8_t *seed)
{
    uint8_t drawn[RNG_SEED_BYTES];
    if (seed == NULL) {
        CHECK(getentropy(drawn, sizeof drawn) == 0);
        seed = drawn;
    }
    static const uint8_t first_counter[16] = {0};
    struct rng *rng = memory_new(sizeof *rng);
    rng->next = ROLLS_AT_ONCE;
    rng->cipher = EVP_CIPHER_CTX_new();
    CHECK(rng->cipher != NULL);
    CHECK(EVP_EncryptInit_ex(rng->cipher, EVP_aes_256_ctr(), NULL, seed, first_counter) == 1);
    return rng;
}

void rng_free(struct rng *rng)
{
    EVP_CIPHER_CTX_free(rng->cipher);
    free(rng);
}

uint64_t rng_word(struct rng *rng)
{
    if (rng->next == ROLLS_AT_ONCE) {
        uint8_t *bytes = memset(rng->rolls, 0, sizeof rng->rolls);
        int written = 0;
        CHECK(EVP_EncryptUpdate(rng->cipher, bytes, &written, bytes, sizeof rng->rolls) == 1);
        rng->next = 0;
    }
    return le64toh(rng->rolls[rng->next++]);
}

void rng_fill(struct rng *rng, char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (char)rng_word(rng);
}
