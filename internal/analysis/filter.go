package analysis

import (
	"strings"

	"github.com/rolecall/rolecall/internal/facts/knowledge"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// A filter is one of a template's, in the place where its resource is deployed.
type filter struct {
	index *Index
	place deploy.Place
	name  knowledge.Filter
}

// apply returns "" where no need arises.
func (f filter) apply(text string) string {
	switch f.name {
	case knowledge.FilterBucket:
		return bucketName(text)
	case knowledge.FilterLogGroup:
		return f.logGroupARN(text)
	case knowledge.FilterFunction:
		return f.functionARN(text)
	case knowledge.FilterKey:
		return f.keyARN(text)
	case knowledge.FilterQueue:
		return f.queueARN(text)
	}
	return text
}

// targetARN returns the ARN of what a text names.
func (f filter) targetARN(text string) string {
	if f.name == knowledge.FilterBucket {
		return f.place.BucketARN(text)
	}
	return f.apply(text)
}

// resourcePart returns the last part of an ARN, and any other text whole.
func resourcePart(text string) (part string, isARN bool) {
	if parsed, ok := parseARN(text); ok {
		return parsed.Resource, true
	}
	return text, false
}

func bucketName(text string) string {
	text, _ = resourcePart(text)
	bucket, _, _ := strings.Cut(strings.TrimPrefix(text, "s3://"), "/")
	bucket, _, _ = strings.Cut(bucket, ".s3.")
	return bucket
}

func (f filter) logGroupARN(text string) string {
	if _, isARN := resourcePart(text); !isARN {
		text = f.place.ARN("logs", "log-group:"+text)
	}
	text, _, _ = strings.Cut(text, ":log-stream:")
	return strings.TrimSuffix(text, ":*")
}

func (f filter) functionARN(text string) string {
	if _, invoked, ok := strings.Cut(text, "/functions/"); ok {
		return f.functionARN(strings.TrimSuffix(invoked, "/invocations"))
	}
	if _, isARN := resourcePart(text); !isARN {
		text = f.place.ARN("lambda", "function:"+text)
	}
	return unqualified(text)
}

// queueARN reads a URL such as https://sqs.REGION.amazonaws.com/ACCOUNT/NAME.
func (f filter) queueARN(text string) string {
	parts := strings.Split(text, "/")
	if len(parts) != 5 || !strings.HasPrefix(parts[2], "sqs.") {
		return text
	}
	region, _, _ := strings.Cut(strings.TrimPrefix(parts[2], "sqs."), ".")
	return deploy.Place{Partition: f.place.Partition, Region: region, Account: parts[3]}.ARN("sqs", parts[4])
}

func (f filter) keyARN(text string) string {
	name, isARN := resourcePart(text)
	switch {
	case strings.HasPrefix(name, "alias/aws/"):
		return "" // AWS's own keys let their service in.
	case strings.HasPrefix(name, "alias/"):
		return f.aliasedKeyARN(name, text)
	case f.isAlias(text):
		return f.aliasedKeyARN(text, text)
	case isARN || partial.Opaque(text):
		return text
	}
	return f.place.ARN("kms", "key/"+text)
}

// isAlias also recognises an alias by a name that is unknown, and by its target_key_arn.
func (f filter) isAlias(text string) bool {
	return strings.Contains(text, "alias/") || len(f.index.resourcesNamed("aws_kms_alias", text)) > 0
}

// aliasedKeyARN takes the alias, and the name or ARN that it was written as.
func (f filter) aliasedKeyARN(alias, written string) string {
	if aliases := f.index.resourcesNamed("aws_kms_alias", alias); len(aliases) == 1 && len(aliases[0].all) == 1 {
		if key, ok := aliases[0].all[0].Text("target_key_id"); ok && !f.isAlias(key) {
			return f.keyARN(key)
		}
	}
	if key, ok := f.index.linked.aliasedKey(alias, written, f.place); ok {
		return key
	}
	return f.place.ARN("kms", "key/"+partial.Anonymous)
}
