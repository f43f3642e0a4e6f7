package dev.rouse.failure;

import static dev.rouse.failure.Category.AUTH;
import static dev.rouse.failure.Category.CAPACITY;
import static dev.rouse.failure.Category.CONFIG;
import static dev.rouse.failure.Category.CONTRACT;
import static dev.rouse.failure.Category.CRASH;
import static dev.rouse.failure.Category.INVALID;
import static dev.rouse.failure.Category.NETWORK;
import static dev.rouse.failure.Category.QUOTA;
import static dev.rouse.failure.Category.RATE_LIMIT;
import static dev.rouse.failure.Category.TIMEOUT;
import static dev.rouse.failure.Signature.plain;
import static dev.rouse.failure.Signature.specific;
import static dev.rouse.failure.Signature.vague;

import java.util.List;

/**
 * What programs print for each category. A row lists {@link Phrase phrases} over {@link Words}. Where one error fits
 * several rows the highest wins, so a cause stands above whatever wraps it.
 */
final class Signatures {

    static final List<Signature> TABLE = List.of(
            // Specific: these override an HTTP status or an exit code.
            specific(INVALID, "over_limit_alone", "request too large for .. tokens|tpm|organization"),
            specific(QUOTA, "credit", """
                insufficient quota|credit|credits|balance|funds, insufficient account|user balance|quota, out of credit|credits
                credit|credits|balance .. too low, credit|credits|balance is|are|has|have? been? exhausted|depleted|insufficient
                no|enough credit|credits|balance left|remaining|available, not enough credit|credits|balance, requires more credits
                used all available credits, purchase|buy|add more? credits, payment required, billing hard? limit|not|disabled
                spend|spending limit|cap, budget has? been? exceeded|exhausted, exceeded .. budget, max budget, recharge"""),
            specific(QUOTA, "long_window", """
                per day|week|month, daily|weekly|monthly .. limit|quota|allowance, tpd|rpd"""),
            specific(CAPACITY, "overloaded", """
                overloaded error, is|are|currently|temporarily|server|engine|model overloaded, no|insufficient|at|over capacity
                capacity exceeded|exhausted, experiencing .. demand|load|traffic, server|service|system is? too? busy"""),
            specific(RATE_LIMIT, "short_window", """
                limit|quota|exceeded|exceed|requests|tokens .. per min|minute|second|sec, tpm|rpm .. limit|exceeded|exhausted
                temporarily limiting|rate, secondary rate limit, concurrent|concurrency .. limit|exceeded, too many concurrent
                token|call rate limit, rate limited upstream"""),
            specific(QUOTA, "usage_limit", """
                usage|session|plan|hour|opus|sonnet limit|limits|cap .. reached|exceeded|hit|resets|reset, out of extra? usage
                hit|reached|exceeded your|the .. usage|session|plan limit|limits|cap, hit your limit, limit reached resets
                exceeded your current quota, exhausted your .. quota|capacity, terminal quota error, usage not included
                free tier|trial|quota .. exhausted|expired|ended, quota will reset, premium request|requests .. allowance|limit"""),
            specific(RATE_LIMIT, "rate_limit", """
                rate limit|limits .. exceeded|reached|hit, exceed|exceeded|exceeds|hit|reached .. rate limit, rate limited|exceeded
                ratelimited|toomanyrequests, ratelimit exceeded, too many requests, throttling exception|error, request|requests was|were|is? throttled
                request limit exceeded, throughput exceeded, abuse detection, too many tokens please wait"""),
            specific(INVALID, "too_long", """
                prompt|input|message|conversation|request|payload|body|entity|text|string is? too long|large|big, maximum context length
                context length|window|size|limit .. exceeded|exceeds|full, exceed|exceeds|exceeded .. context length|window|size|limit
                ran out of room, message larger than max, token count .. exceeds, payload|request|message|body size .. exceeds|exceeded
                too many input|total tokens"""),
            specific(INVALID, "refused_content", """
                content filter|policy|filtering, content management policy, usage policy|policies, safety system, prohibited content"""),
            specific(AUTH, "credentials", """
                invalid|incorrect|expired|revoked|missing|wrong|bad|no x? api key|token, invalid|bad|expired|wrong credential|credentials
                api key .. invalid|expired|revoked|disabled|missing|incorrect|leaked, api key is? not valid|found|set|provided
                invalid|expired|revoked access|refresh|bearer|auth|oauth|authentication|security|session token, invalid grant|client
                token|credentials|key|login|session|jwt has|is|have|was? been? expired|revoked|invalidated, expired token
                refresh token .. used|reused|invalid, token could not be refreshed, security token .. invalid|expired
                authentication failed|failure|required, password authentication, not logged|signed in, please run login
                log|sign in again, reauthenticate|reauthentication, account|organization .. disabled|suspended|deactivated|banned"""),
            specific(CONFIG, "certificate", """
                self signed cert|certificate, certificate|cert verify|verification|validation failed|error, pkix path, unknown issuer|ca
                certificate|cert has|is? expired|untrusted|invalid, unable to get|verify .. certificate|cert|signature, untrusted root|certificate
                signed by unknown authority, certificate is? not trusted|valid, certificate is valid for, ssl certificate problem
                invalid peer certificate, failed to verify certificate, cert altname|authority, hostname mismatch, no subject alternative
                hostname|host .. match .. certificate|certificates, valid certification path, wrong version number"""),
            specific(CONFIG, "model", """
                model not found|supported, unknown|invalid|unsupported model, model .. does not exist, deployment not found
                try pulling it, requires more system memory, no endpoints found"""),
            specific(CRASH, "memory", """
                out of memory, outofmemory|oomkilled|enomem, oom kill|killed|killer, cannot allocate memory, memory error|exhausted
                memory allocation .. failed, bad alloc, heap limit|space, allowed memory size"""),

            // Plain: these decide where no status does.
            plain(CRASH, "crash", """
                panic|panicked|segfault|crashed, segmentation fault|violation, core dumped, illegal instruction|hardware, bus error
                sigsegv|sigabrt|sigkill|sigill|sigbus|sigterm|sigtrap|sigfpe, signal killed|aborted|terminated|4|6|9|11|15, abort trap
                killed|terminated|died by|with|from signal, code|status 132|134|135|137|139|143|3221225477|3221226505, access violation
                exited with 134|137|139|143, stack overflow, overflowed its stack, double free, fatal python|runtime error
                fatal error has been detected, runner process .. terminated, process|worker .. died|unexpectedly, concurrent map"""),
            plain(CONFIG, "program", """
                command not found, not recognized as .. internal|name|cmdlet, enoent|enoexec|eisdir|enotdir, no such file, cannot run program
                executable|binary|program file? not found, exec format error, bad interpreter, cannot execute, spawn .. eacces|eperm|einval
                sh|bash|zsh|dash|exec|env .. permission denied, sh|dash .. not found, code|status 126|127, cannot find the file|path
                nicht gefunden, commande introuvable, orden no encontrada, no se encontró, não encontrado, команда не найдена, 未找到命令"""),
            plain(CONFIG, "installation", """
                no module named, module|class|file not found, cannot|could not? find module|package, import error, no class def found
                cannot load such file, loading shared libraries, library not loaded, glibc|glibcxx .. not found, is not installed
                unsupported class version|engine|platform, requires node|python, err require esm, undefined symbol, no such method
                unexpected keyword argument, has no attribute"""),
            plain(CONFIG, "usage", """
                unknown|unrecognized|unrecognised|illegal|invalid|bad option|options|flag|switch|command|subcommand, no such option|command
                unrecognized|unexpected|unknown argument|arguments, unknown shorthand, flag provided but not, arguments are required
                not inside a trusted directory, not a git repository, stdin|stdout|device is not a terminal|tty, raw mode is not supported
                environment|env variable|var .. not|missing|required|empty, missing required? environment|env, must be set
                invalid|loading|parsing config|configuration, unsupported protocol, invalid url|uri, address already in use, eaddrinuse
                host key verification failed, unknown provider, provider not provided, repository not found, too many redirects
                eacces|erofs, errno|error 13, read only file system, unimplemented"""),
            plain(AUTH, "refused", """
                unauthorized|unauthorised|unauthenticated|forbidden|eneedauth, not authorized|authenticated, access|permission is|was? denied
                authentication|authorization|credential|credentials error|exception, unable|failed|not to? authenticate, login required|failed
                locate|load|find|resolve|no .. credentials, credentials .. not found|provided, could not read username, noauth|wrongpass
                insufficient permission|permissions|scope|scopes|privileges, not|dont|doesnt have permission|access, please log|sign in
                invalid username|password|token|signature|jwt, signature does not match, set an auth method, failed to refresh .. token
                resource not accessible, api key .. required|must, please login"""),
            plain(CONTRACT, "output", "output validation error"),
            plain(INVALID, "request", """
                invalid request|argument|parameter|parameters|input|value|json|schema|prompt|payload|type|format|byte, bad request
                validation error|errors|exception|failed, unprocessable|malformed, not valid json, illegal argument, failed precondition
                unsupported|unknown|unrecognized|missing required|request? parameter|argument|value|field|property, field required
                violates .. constraint, duplicate key, value too long, exceeds .. maximum|max|limit, user error"""),
            plain(RATE_LIMIT, "throttled", """
                rate limit|limiting error|exception, ratelimit|throttled, slow down, resource has? been? exhausted, retryable quota error"""),
            plain(QUOTA, "quota", """
                quota .. exceeded|exhausted|reached, exceeded|reached|exhausted .. quota, out of quota, usage limit|limits, no quota"""),
            plain(CAPACITY, "unavailable", """
                overloaded, service|server is? temporarily|currently? unavailable, temporarily unavailable, internal server|service error|exception
                bad gateway, server had an error, error occurred while processing your request, no healthy upstream, high demand|load
                too many connections|clients|open, connection slots, database is locked, system is starting|shutting, deadlock
                model is? currently? loading, model not ready, under|for maintenance, circuit breaker? is? open, no deployments available
                max|maximum number of clients, serialize access, could not get lock, pool .. exhausted, queue is? full, code|status 75"""),
            plain(TIMEOUT, "timeout", """
                timed out, etimedout|esockettimedout, deadline exceeded|expired, timeout error|exception|exceeded|expired|waiting|awaiting|reached
                read|write|connect|connection|request|socket|gateway|headers|body|idle|handshake|operation|statement|upstream|pool timeout
                i o timeout, timeout of .. exceeded|elapsing|ms, timeout on|after|while, due to timeout, timeout was reached, execution expired
                gateway time out, code|status 124, deadline has elapsed, did not properly respond, took too long"""),
            plain(NETWORK, "connection", """
                econnreset|econnrefused|econnaborted|enetunreach|enetdown|ehostunreach|ehostdown|epipe, und err socket|closed, broken pipe
                connection was|has|is? been? forcibly|unexpectedly? refused|reset|aborted|closed|lost|terminated|dropped|broken, actively refused
                socket hang up, socket connection|is|was? closed|disconnected, other side closed, forcibly closed, reset by peer, premature close
                network|host is? unreachable|down, no route to host, peer|server|remote|host|end closed|disconnected, remote end hung up
                stream disconnected, unexpected|early eof|disconnect, unexpected end of stream|file, empty reply from server, lost connection
                incomplete read|chunked|message, remote protocol error, goaway, stream|transport is|was? closed|closing|reset, rst stream
                upstream connect error, closed network connection, ended prematurely, failed to respond, eof occurred, ssl error syscall
                err network|internet|connection|empty, bad record mac, http 2 stream|protocol|framing, transfer closed, chunked encoding error"""),
            plain(NETWORK, "dns", """
                eai again, enotfound|getaddrinfo|gaierror|servfail, not resolve host|hostname|proxy, name resolution, name or service not known
                no such host, unknown host, dns error|lookup|resolution, nodename nor servname, name not resolved, server misbehaving
                failed to resolve|lookup host|address, no address associated"""),

            // Vague: wrappers and common words.
            vague(RATE_LIMIT, "limit_word", "rate limit|limits|limiting, throttling"),
            vague(TIMEOUT, "timeout_word", "timeout|timedout, time out"),
            vague(NETWORK, "network_word", """
                fetch failed, failed to fetch|connect|reconnect, network|connection|connect|socket|transport|read error|exception|failed|failure|issue|problem
                cannot|unable|not|couldnt|cant to? connect|reach, error sending request, error decoding response body, dial tcp, eof
                max retries exceeded, internet connection, offline|unreachable|disconnected, stream error|ended, type error terminated
                handshake, communications link failure, error communicating"""),
            vague(CAPACITY, "retry_word", """
                unavailable|busy|temporary|transient, internal|server error, try again later|shortly|in, please retry, provider returned error"""),
            vague(CRASH, "killed_word", "killed|aborted|crash, assertion .. failed"),
            vague(AUTH, "auth_word", "denied|credentials|authentication|login, api key"),
            vague(CONFIG, "missing_word", "not found|configured|set|supported, does not exist, no such, usage"),
            vague(
                    INVALID,
                    "invalid_word",
                    "invalid, too long|large, must be, is required, syntax|parse|decode|value error"));

    private Signatures() {}
}
