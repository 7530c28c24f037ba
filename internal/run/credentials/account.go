package credentials

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/run/awsapi"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// An accountCheck stops the calls that are made from another account than the one expected.
type accountCheck struct {
	expected string
	keyring  *keyring
	chains   *chains
	tracer   *tracer
	// own is the run's own identity, with which STS is asked about the keys of others.
	own      *renewer
	accounts lazy.Map[string, string] // By access key.
}

func (a *accountCheck) objection(req *awsapi.Request) string {
	id := req.AccessKeyID()
	// The way into the expected account often starts in another, and a session changes nothing by itself.
	if a.expected == "" || id == "" || issuesSession(req) {
		return ""
	}
	account := arn.Of(a.keyring.find(id).principal).Account
	if account == "" {
		account = a.accounts.Get(id, func() string { return a.lookUp(id) })
	}
	switch account {
	case a.expected:
		return ""
	case "":
		a.keyring.notifyOnce("unknown account", req.Name()+" is signed with a key whose account is not known, and so is passed on")
		return ""
	}
	objection := fmt.Sprintf("%s was not sent: it is made from account %s, and --expect-account is %s", req.Name(), account, a.expected)
	a.keyring.notifyOnce(objection, objection)
	return objection
}

// lookUp returns the account of an access key, or "".
func (a *accountCheck) lookUp(id string) string {
	key := a.tracer.trace(id)
	if key.principal == "" && key.HasKeys() {
		key.principal, _ = a.chains.identify(key.Credentials) // Keys that STS refuses can do nothing.
	}
	if key.principal != "" {
		return arn.Of(key.principal).Account
	}
	if account := a.askSTS(id); account != "" {
		return account
	}
	// A credential_process may have begun to answer for another account.
	a.tracer.askSources(id, func(c *chain) { c.askNow() })
	return arn.Of(a.keyring.find(id).principal).Account
}

// askSTS returns "" if the run's own identity may not ask.
func (a *accountCheck) askSTS(id string) string {
	cfg, err := a.chains.load(defaultChain)
	if err != nil || a.own == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(a.keyring.ctx, questionLimit)
	defer cancel()
	info, err := stsClient(cfg, a.own.latest().Credentials).GetAccessKeyInfo(ctx, &sts.GetAccessKeyInfoInput{AccessKeyId: &id})
	if err != nil {
		return ""
	}
	return aws.ToString(info.Account)
}
