from django.contrib.auth import views as auth
from django.urls import path

from webapp.accounts import people, views

urlpatterns = [
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="accounts/password.html", success_url="/"),
        name="password",
    ),
    path("join/<slug:token>/", views.join, name="join"),
    path("projects/<int:pk>/people/", people.people, name="people"),
    path("invitations/<int:pk>/revoke/", people.revoke, name="invitation-revoke"),
    path("members/<int:pk>/", people.change_member, name="member"),
]
