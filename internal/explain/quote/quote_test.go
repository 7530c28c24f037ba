package quote_test

import (
	"testing"

	"github.com/rolecall/rolecall/internal/explain/quote"
)

func TestWordingAndNamesAreKept(t *testing.T) {
	for _, text := range []string{
		"User: arn:aws:iam::111122223333:user/ci is not authorized to perform: secretsmanager:CreateSecret on resource: Chat-Ab12 " +
			"because no identity-based policy allows the secretsmanager:CreateSecret action",
		"CreateFunction20150331: InvalidParameterValueException: The role defined for the function cannot be assumed by Lambda.",
		"ExpiredToken: The security token included in the request is expired",
		"Error: creating IAM Role (app-2): EntityAlreadyExists: Role with name app-2 already exists.",
		`MalformedPolicyDocument: Invalid principal in policy: "AWS":"arn:aws:iam::444455556666:role/siem"`,
		"Error: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.",
		"Error: Kubernetes cluster unreachable: dial tcp 10.0.0.1:443: i/o timeout",
		`Resource handler returned message: "The role defined for the function cannot be assumed by Lambda."`,
	} {
		if got := quote.Error(text); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
}

func TestValuesAreLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"creating DB (db): InvalidParameterValue: (Zx9qT4mW) is not valid": "creating DB (db): InvalidParameterValue: … is not valid",
		"InvalidParameterValue: The (swordfish) is not valid":              "InvalidParameterValue: The … is not valid",
		"cannot do rds:CreateDBInstance; (Zx9qT4mW) is not valid":          "cannot do rds:CreateDBInstance; … is not valid",
		"Value 'open the table again' is not valid":                        "Value … is not valid",
		`cannot use pw="it's not the table or the role" in the request`:    "cannot use … in the request",
		"cannot use 'open the table again":                                 "cannot use …",
		"Error: cannot use x7Kq-91 here":                                   "Error: cannot use … here",
		`Get "https://sam:pw@example.com/a?b=c": 403 Forbidden`:            `Get "https://example.com/…": 403 Forbidden`,
		"posting to https://hooks.example.com/T01/swordfish failed":        "posting to https://hooks.example.com/… failed",
		"cannot use https://sam:a@b.io/c@localhost":                        "cannot use …",
		"ran db=a b c: AccessDenied: Access Denied":                        "ran … AccessDenied: Access Denied",
		"api error Throttling: Rate exceeded, RequestID: 0f1e-2d3c,":       "Throttling: Rate exceeded",
	} {
		if got := quote.Error(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
