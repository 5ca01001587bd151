#include "http/worker.h"

#include "base/check.h"
#include "base/memory.h"

#include <curl/curl.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* libcurl ends the wait sooner for a socket, a timeout or a new job. */
enum { WAIT_MS = 60 * 1000 };

/* Jobs on their way from one thread to the other, oldest first. */
struct job_queue {
    pthread_mutex_t lock;
    struct http_job *first, *last;
};

struct http_worker {
    pthread_t thread;
    struct http_caller *caller;
    struct job_queue sent, done;
    uv_async_t has_done;
    atomic_bool is_stopping;
};

static void queue_add(struct job_queue *queue, struct http_job *job)
{
    job->next = NULL;
    pthread_mutex_lock(&queue->lock);
    *(queue->first == NULL ? &queue->first : &queue->last->next) = job;
    queue->last = job;
    pthread_mutex_unlock(&queue->lock);
}

static struct http_job *queue_take(struct job_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    struct http_job *job = queue->first;
    if (job != NULL)
        queue->first = job->next;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static bool curl_shares_our_openssl(void)
{
    char ours[32];
    int size = snprintf(ours, sizeof ours, "OpenSSL/%d.", OPENSSL_VERSION_MAJOR);
    const char *theirs = curl_version_info(CURLVERSION_NOW)->ssl_version;
    return theirs != NULL && strncmp(theirs, ours, (size_t)size) == 0;
}

/* The system's certificate authorities, and those of SSL_CERT_FILE. Left to itself, libcurl parses
 * the whole bundle for each connection, which takes tens of milliseconds. NULL if libcurl uses
 * another TLS library than this program does. */
static X509_STORE *read_authorities(void)
{
    if (!curl_shares_our_openssl())
        return NULL;
    X509_STORE *authorities = X509_STORE_new();
    CHECK(authorities != NULL && X509_STORE_set_default_paths(authorities) == 1);
    /* As libcurl does, so that an intermediate authority in the file is trusted too. */
    X509_STORE_set_flags(authorities, X509_V_FLAG_PARTIAL_CHAIN);
    return authorities;
}

static CURLcode on_new_context(CURL *curl, void *context, void *authorities)
{
    (void)curl;
    return SSL_CTX_set1_verify_cert_store(context, authorities) == 1 ? CURLE_OK
                                                                     : CURLE_SSL_CACERT_BADFILE;
}

static void trust(CURL *curl, X509_STORE *authorities)
{
    if (authorities == NULL ||
        curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, on_new_context) != CURLE_OK)
        return;
    curl_easy_setopt(curl, CURLOPT_SSL_CTX_DATA, authorities);
    curl_easy_setopt(curl, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
}

static void *run(void *context)
{
    struct http_worker *worker = context;
    pthread_setname_np(pthread_self(), "caller");
    X509_STORE *authorities = read_authorities();
    while (!worker->is_stopping) {
        for (struct http_job *job; (job = queue_take(&worker->sent)) != NULL;)
            trust(http_caller_start(worker->caller, &job->call, &job->reply, job), authorities);
        http_caller_work(worker->caller, WAIT_MS);
        for (struct http_outcome outcome; http_caller_take(worker->caller, &outcome);) {
            struct http_job *job = outcome.tag;
            job->outcome = outcome;
            queue_add(&worker->done, job);
            uv_async_send(&worker->has_done);
        }
    }
    X509_STORE_free(authorities);
    return NULL;
}

static void on_done(uv_async_t *signal)
{
    struct http_worker *worker = signal->data;
    for (struct http_job *job; (job = queue_take(&worker->done)) != NULL;)
        job->on_done(job);
}

struct http_worker *http_worker_start(uv_loop_t *loop, size_t concurrency)
{
    struct http_worker *worker = memory_zeroed(sizeof *worker);
    worker->caller = http_caller_new(concurrency);
    pthread_mutex_init(&worker->sent.lock, NULL);
    pthread_mutex_init(&worker->done.lock, NULL);
    CHECK(uv_async_init(loop, &worker->has_done, on_done) == 0);
    worker->has_done.data = worker;
    CHECK(pthread_create(&worker->thread, NULL, run, worker) == 0);
    return worker;
}

void http_worker_send(struct http_worker *worker, struct http_job *job)
{
    queue_add(&worker->sent, job);
    http_caller_wake(worker->caller);
}

static void on_closed(uv_handle_t *signal)
{
    free(signal->data);
}

void http_worker_stop(struct http_worker *worker)
{
    worker->is_stopping = true;
    http_caller_wake(worker->caller);
    pthread_join(worker->thread, NULL);
    http_caller_free(worker->caller);
    pthread_mutex_destroy(&worker->sent.lock);
    pthread_mutex_destroy(&worker->done.lock);
    uv_close((uv_handle_t *)&worker->has_done, on_closed);
}
