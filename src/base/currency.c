#include "base/money.h"

#include <ctype.h>

enum { CODE_BYTES = 3 };

/* ISO 4217's codes by number of decimal places, each followed by a space. Metals and other codes
 * with no smallest unit are left out. */
static const char *const codes[CURRENCY_DECIMALS_MAX + 1] = {
    [0] = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF ",
    [2] = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD "
          "BTN BWP BYN BZD CAD CDF CHE CHF CHW CNY COP COU CRC CUC CUP CVE CZK DKK DOP DZD "
          "EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG HUF IDR ILS INR "
          "IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP "
          "MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN "
          "QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB "
          "TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XCD XCG YER ZAR ZMW "
          "ZWG ",
    [3] = "BHD IQD JOD KWD LYD OMR TND ",
    [4] = "CLF UYW ",
};

bool currency_find(struct slice code, struct currency *currency)
{
    if (code.size != CODE_BYTES)
        return false;
    struct currency found = {0};
    for (size_t i = 0; i < CODE_BYTES; i++)
        found.code[i] = (char)toupper((unsigned char)code.data[i]);

    for (; found.decimals <= CURRENCY_DECIMALS_MAX; found.decimals++) {
        for (const char *at = codes[found.decimals]; at != NULL && *at; at += CODE_BYTES + 1) {
            if (memcmp(at, found.code, CODE_BYTES) == 0) {
                *currency = found;
                return true;
            }
        }
    }
    return false;
}
