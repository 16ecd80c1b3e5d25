#include "web/certificate.h"

#include <fcntl.h>
#include <gnutls/x509.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "web/draft.h"

#define OWN_FILE "certificate.pem"
#define PEM_MAX_BYTES (1 << 20)
/* A board without a clock does not know the date at its first start, and nobody will renew this. */
#define VALID_FROM 1577836800 /* 2020 */
#define VALID_FOR_EVER ((time_t)-1)

static bool add_name(gnutls_x509_crt_t crt, const char *name)
{
	return gnutls_x509_crt_set_subject_alt_name(crt, GNUTLS_SAN_DNSNAME, name,
	                                            (unsigned)strlen(name), GNUTLS_FSAN_APPEND) == 0;
}

static bool fill_and_sign(gnutls_x509_crt_t crt, gnutls_x509_privkey_t key)
{
	char host[HOST_NAME_MAX + 1] = "", local[sizeof(host) + sizeof(".local")];
	gethostname(host, sizeof(host) - 1);
	snprintf(local, sizeof(local), "%.*s.local", (int)strcspn(host, "."), host);
	unsigned char serial[16];
	randombytes_buf(serial, sizeof(serial));
	serial[0] = 1; /* It must be positive. */

	unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
	return gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, curve, 0) == 0 &&
	       gnutls_x509_crt_set_version(crt, 3) == 0 &&
	       gnutls_x509_crt_set_serial(crt, serial, sizeof(serial)) == 0 &&
	       gnutls_x509_crt_set_dn_by_oid(crt, GNUTLS_OID_X520_COMMON_NAME, 0, host,
	                                     (unsigned)strlen(host)) == 0 &&
	       add_name(crt, host) && add_name(crt, local) &&
	       gnutls_x509_crt_set_activation_time(crt, VALID_FROM) == 0 &&
	       gnutls_x509_crt_set_expiration_time(crt, VALID_FOR_EVER) == 0 &&
	       gnutls_x509_crt_set_basic_constraints(crt, false, -1) == 0 &&
	       gnutls_x509_crt_set_key_usage(crt, GNUTLS_KEY_DIGITAL_SIGNATURE) == 0 &&
	       gnutls_x509_crt_set_key_purpose_oid(crt, GNUTLS_KP_TLS_WWW_SERVER, false) == 0 &&
	       gnutls_x509_crt_set_key(crt, key) == 0 &&
	       gnutls_x509_crt_sign2(crt, crt, key, GNUTLS_DIG_SHA256, 0) == 0;
}

static bool make_own(int state, struct error *error)
{
	gnutls_x509_crt_t crt = NULL;
	gnutls_x509_privkey_t key = NULL;
	char pem[8192];
	size_t crt_size = sizeof(pem) / 2, key_size = sizeof(pem) / 2;
	bool made =
		gnutls_x509_crt_init(&crt) == 0 && gnutls_x509_privkey_init(&key) == 0 &&
		fill_and_sign(crt, key) &&
		gnutls_x509_crt_export(crt, GNUTLS_X509_FMT_PEM, pem, &crt_size) == 0 &&
		gnutls_x509_privkey_export(key, GNUTLS_X509_FMT_PEM, pem + strlen(pem), &key_size) == 0;
	gnutls_x509_privkey_deinit(key);
	gnutls_x509_crt_deinit(crt);
	return made ? file_replace(state, OWN_FILE, 0600, pem, strlen(pem), error)
	            : error_set(error, "cannot make a certificate");
}

static bool load(struct certificate *certificate, int folder, const char *chain, const char *key,
                 struct error *error)
{
	*certificate = (struct certificate){file_read(folder, chain, PEM_MAX_BYTES, NULL, error)};
	return certificate->chain &&
	       (certificate->key = file_read(folder, key ? key : chain, PEM_MAX_BYTES, NULL, error));
}

bool certificate_load(struct certificate *certificate, const char *chain_path, const char *key_path,
                      struct error *error)
{
	return load(certificate, AT_FDCWD, chain_path, key_path, error);
}

bool certificate_load_own(struct certificate *certificate, int state, struct error *error)
{
	*certificate = (struct certificate){0};
	return (faccessat(state, OWN_FILE, F_OK, 0) == 0 || make_own(state, error)) &&
	       load(certificate, state, OWN_FILE, NULL, error);
}

void certificate_finish(struct certificate *certificate)
{
	free(certificate->chain);
	free(certificate->key);
}
