"""A new bucket on the real S3 server."""

import uuid


class Bucket:
    def __init__(self, server):
        import boto3

        self.name = uuid.uuid4().hex
        self.env = {key: value for key, value in server.items() if key.startswith("AWS_")}
        self.s3 = boto3.client(
            "s3",
            endpoint_url=server["AWS_ENDPOINT_URL"],
            aws_access_key_id=server["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=server["AWS_SECRET_ACCESS_KEY"],
            region_name=server["AWS_DEFAULT_REGION"],
        )
        self.s3.create_bucket(Bucket=self.name)

    def keys(self, part=""):
        found = self.s3.list_objects_v2(Bucket=self.name).get("Contents", ())
        return sorted(each["Key"] for each in found if part in each["Key"])

    def get(self, key):
        return self.s3.get_object(Bucket=self.name, Key=key)

    def text(self, key):
        return self.get(key)["Body"].read().decode()

    def put(self, key, text):
        self.s3.put_object(Bucket=self.name, Key=key, Body=text.encode())
