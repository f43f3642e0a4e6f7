package dev.rouse.template;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.RawJson;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class PartialTemplateTest {

    private static final Roots FIRST = Roots.named("body");
    private static final Roots SECOND = Roots.named("input");

    @Property(tries = 2_000, seed = "1")
    void fillingTwiceGivesWhatFillingOnceWould(
            @ForAll @Chars({'$', '{', '}', 'a', '"', '\\'}) @StringLength(max = 6) String outside) {
        var stated = new RawJson(
                json("['${body.x}${input.y}${body.x}{input.y}', '$${body.x} ${body.x}${body.x}', '${body}']"));
        Function<Reference, RawJson> values = reference -> reference.root().equals("input")
                ? RawJson.of("inside")
                : RawJson.of(
                        reference.path().isEmpty() ? Map.of("${key}", List.of(outside + "${input.y}", 1)) : outside);

        RawJson once = Template.ofJson(stated, Roots.named("body", "input")).fillJson(values);
        RawJson twice = Template.ofJson(new PartialTemplate(stated, FIRST).fill(values), SECOND)
                .fillJson(values);

        assertThat(twice).isEqualTo(once);
    }

    @Test
    void aTextFieldGetsAnObjectAsTextAndANullAsNull() {
        var template = new PartialTemplate(RawJson.of("${body}"), FIRST);

        assertThat(template.fillAsText(reference -> new RawJson("{\"a\":1}")).plainText())
                .isEqualTo("{\"a\":1}");
        assertThat(template.fillAsText(reference -> JsonSlices.NULL)).isEqualTo(JsonSlices.NULL);
    }
}
